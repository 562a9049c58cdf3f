"""Choice questions on reading a tree and its leaves."""

from functools import partial
from itertools import product

from autograde.exercises import Question, Right, Wrong

from ..entropies import Counts
from ..wording import held, paragraphs

PARTS = {
    "root": ("The root", "Every row starts at the root. Is that so of this part?"),
    "inner": ("An inner node", "An inner node asks a follow-up question. Does this part?"),
    "branch": ("A branch", "A branch is one answer to a question. Is this part an answer?"),
    "leaf": ("A leaf", "A leaf ends a path with a prediction. Does this part predict?"),
}


def which_part(name: str, prompt: str, part: str, why: str, scene: str = "") -> Question:
    options = [
        Right(text, why) if other == part else Wrong(text, f"taken-for-{other}", reply)
        for other, (text, reply) in PARTS.items()
    ]
    return Question(name, prompt, options, scene)


LOANS = """\
A bank decides on loans with this tree.

```text
Income = Low
    Savings = Small: Refuse
    Savings = Large: Lend
Income = Middle: Lend
Income = High
    Debts = Many: Review
    Debts = Few: Lend
```"""

TENNIS_TREE = """\
This tree says whether anyone will play tennis.

```text
Outlook = Sunny
    Humidity = High: No
    Humidity = Normal: Yes
Outlook = Overcast: Yes
Outlook = Rain
    Wind = Weak: Yes
    Wind = Strong: No
```"""

ANATOMY_PRACTICE = [
    which_part(
        "wind",
        "In the tennis tree, which part is the test on Wind?",
        "inner",
        "It asks a question, but only of the rainy days, which the root has sent to it.",
        TENNIS_TREE,
    ),
    which_part(
        "overcast",
        "In the tennis tree, which part is Overcast?",
        "branch",
        "Overcast is one of the three answers to the test on Outlook.",
        TENNIS_TREE,
    ),
]

ANATOMY_POOL = [
    which_part(name, paragraphs(LOANS, f"Which part of the tree is {what}?"), part, why)
    for name, what, part, why in [
        ("income", "the test on Income", "root", "Every applicant meets this test first."),
        ("savings", "the test on Savings", "inner", "Only those on a low income are asked it."),
        ("debts", "the test on Debts", "inner", "Only those on a high income are asked it."),
        ("middle", "the word Middle", "branch", "It is one of the answers to the test on Income."),
        ("few", "the word Few", "branch", "It is one of the answers to the test on Debts."),
        ("refuse", "the word Refuse", "leaf", "It ends a path, and gives the decision."),
        ("review", "the word Review", "leaf", "It ends a path, and gives the decision."),
    ]
]

wrong_branch = partial(
    Wrong, mistake="wrong-branch", reply="At each test, which branch matches this row's value?"
)
off_the_path = partial(
    Wrong, mistake="test-off-the-path", reply="Trace the row from the root. Does it meet that test?"
)
every_test = partial(
    Wrong,
    mistake="uses-every-test",
    reply="A row takes one branch out of each test. Can it reach both of the lower tests?",
)

FOLLOW_PRACTICE = [
    Question(
        "rainy-day",
        "Today Outlook is Rain, Humidity is High and Wind is Weak. What does the tennis tree say?",
        [
            Right("Yes, after Outlook and Wind", "Rain leads to Wind, and Weak leads to Yes."),
            wrong_branch("No, after Outlook and Wind"),
            off_the_path("No, after Outlook and Humidity"),
            every_test("A tie, after all three tests"),
        ],
        scene=TENNIS_TREE,
    )
]


def applicant(income: str, savings: str, debts: str, offers_tie: bool) -> Question:
    outcomes = {
        "Savings": ["Refuse", "Lend"] if savings == "Small" else ["Lend", "Refuse"],
        "Debts": ["Review", "Lend"] if debts == "Many" else ["Lend", "Review"],
    }
    met, missed = ("Savings", "Debts") if income == "Low" else ("Debts", "Savings")
    decision, other = outcomes[met]
    elsewhere, astray = outcomes[missed]
    row = f"Income = {income}, Savings = {savings} and Debts = {debts}"
    name = f"{income}-{savings}-{debts}".lower()
    tie = every_test("A tie, after all three tests")
    return Question(
        name if offers_tie else f"path-{name}",
        paragraphs(LOANS, f"An applicant has {row}. What does the tree say?"),
        [
            Right(
                f"{decision}, after Income and {met}",
                f"{income} leads to the test on {met}. The tree never looks at {missed}.",
            ),
            wrong_branch(f"{other}, after Income and {met}"),
            off_the_path(f"{elsewhere}, after Income and {missed}"),
            tie if offers_tie else off_the_path(f"{astray}, after Income and {missed}"),
        ],
    )


APPLICANTS = list(product(("Low", "High"), ("Small", "Large"), ("Many", "Few")))
FOLLOW_POOL = [applicant(*row, offers_tie=False) for row in APPLICANTS]
FOLLOW_RETIRED = [applicant(*row, offers_tie=True) for row in APPLICANTS]

size_matters = partial(
    Wrong, mistake="size-matters", reply="Does entropy depend on the counts, or on the shares?"
)
low_means_no = partial(
    Wrong,
    mistake="low-means-no",
    reply="Swap the names Yes and No. Does the node become any harder to guess?",
)
upside_down = partial(
    Wrong, mistake="scale-reversed", reply="Does entropy measure certainty, or uncertainty?"
)

LEAF_PRACTICE = [
    Question(
        "low-entropy",
        "All that you know of a leaf is that its entropy is low. What follows?",
        [
            Right(
                "Most of its rows share one label",
                "One class dominates, so guessing it is usually right. It may be either class.",
            ),
            low_means_no("Most of its rows have the label No"),
            size_matters("Few of the table's rows end up in it"),
            upside_down("Its labels are close to an even mix"),
        ],
    )
]


def lowest(lopsided: Counts, mostly_no: Counts, odd_size: Counts, even: Counts) -> Question:
    return Question(
        f"lowest-{lopsided[0]}-{lopsided[1]}",
        "Each of these leaves predicts its commoner label. Which has the lowest entropy?",
        [
            Right(held(lopsided), "Its commoner label has the largest share of the four."),
            low_means_no(held(mostly_no)),
            size_matters(held(odd_size)),
            upside_down(held(even)),
        ],
    )


LEAF_POOL = [
    lowest([9, 1], [14, 32], [60, 30], [4, 3]),
    lowest([37, 3], [3, 8], [3, 2], [6, 7]),
    lowest([25, 3], [30, 85], [3, 1], [19, 18]),
    lowest([24, 2], [6, 14], [3, 1], [24, 23]),
    lowest([20, 2], [29, 75], [80, 30], [13, 12]),
    lowest([22, 3], [23, 60], [2, 1], [4, 5]),
    lowest([10, 1], [26, 72], [70, 30], [24, 23]),
    lowest([33, 3], [4, 11], [2, 1], [3, 4]),
]
LEAF_RETIRED = [
    lowest([18, 2], [4, 12], [2, 1], [10, 11]),
    lowest([27, 3], [5, 15], [3, 1], [13, 12]),
    lowest([14, 1], [3, 9], [2, 1], [8, 9]),
    lowest([22, 2], [6, 18], [3, 2], [15, 14]),
    lowest([16, 2], [4, 10], [3, 1], [11, 12]),
]
