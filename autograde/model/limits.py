"""What one submission may use."""

from typing import Annotated

from msgspec import Meta, Struct

Amount = Annotated[float, Meta(gt=0, lt=1e9)]
TIMEOUTS_IN_ALL = 20


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    timeout: Amount = 10
    total_timeout: Amount | None = None  # for a whole notebook; by default it follows `timeout`
    memory_mb: Amount = 2048
    processes: Amount = 64
    output_kb: Amount = 2048
    files_mb: Amount = 256
    readable: tuple[str, ...] = ()  # further folders that student code may read

    @property
    def total_seconds(self) -> float:
        return self.total_timeout or TIMEOUTS_IN_ALL * self.timeout
