"""A prompt's words on paper, where there is no notebook."""

import re

from dtlesson.variants import Entry


def on_paper(prompt: str, entry: Entry) -> str:
    for phrase, instead in entry.get("paper_wording", {}).items():
        prompt = instead.join(_pattern(phrase).split(prompt))
    return prompt


def unused_wordings(entries: dict[str, Entry]) -> list[str]:
    """A note for each phrase that was to be replaced, but is no longer in a prompt."""
    return [
        f"The paper_wording= of {name} has {phrase!r}, which is in none of its prompts."
        for name, entry in entries.items()
        for phrase in entry.get("paper_wording", {})
        if not _is_in_a_prompt(phrase, entry)
    ]


def _is_in_a_prompt(phrase: str, entry: Entry) -> bool:
    variants = [*entry["practice"], *entry["variants"]]
    return any(_pattern(phrase).search(variant["prompt"]) for variant in variants)


def _pattern(phrase: str) -> re.Pattern[str]:
    """A line may break anywhere in the phrase."""
    return re.compile(r"\s+".join(map(re.escape, phrase.split())) or "(?!)")
