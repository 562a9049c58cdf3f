import pytest
from any_order.small_course import Key, Shelf
from pairs import ROSTER, Desk


@pytest.fixture(scope="package")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("shelf"))


@pytest.fixture
def desk(shelf, dtcourse, tmp_path):
    desk = Desk(shelf, shelf.course(Key(), tmp_path / "course"), dtcourse, tmp_path)
    desk.settle("")
    desk.enrol(ROSTER)
    return desk
