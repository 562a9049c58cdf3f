"""A quiz as a QTI 1.2 zip, in the dialect of Canvas: a question group for each pool.

Canvas imports every numeric condition and every listed spelling as right, whatever its score. So
a wrong value appears only as text, in the feedback on a wrong answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from xml.etree.ElementTree import Element

from markupsafe import Markup

from autograde.publish.archive import zipped
from autograde.publish.quizzes.markup import element, paragraph, table, xml_file
from autograde.publish.quizzes.pools import Pool, Quiz
from autograde.publish.quizzes.questions import Box, NumberBox, OptionBox, Question, plainly
from autograde.publish.quizzes.spellings import most_decimals, spellings
from autograde.records.fingerprints import digest
from dtlesson.variants import Kind

SUFFIX = ".zip"
QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
SETTINGS = "http://canvas.instructure.com/xsd/cccv1p0"
SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
FINEST = Decimal("0.0001")  # a numerical question keeps four decimals
RESPONSE = "response1"
FIRST_ANSWER = 1001  # Canvas takes a feedback whose id has certain words for the whole question's


@dataclass
class Item:
    """What differs between Canvas's types of question."""

    type: str
    text: Markup
    responses: list[Element]
    conditions: list[Element]
    feedback: dict[str, Markup] = field(default_factory=dict)  # by its id


def write(quiz: Quiz) -> bytes:
    ident = "q" + digest([quiz.name])[:16]
    files = {
        "imsmanifest.xml": _manifest(ident),
        f"{ident}/{ident}.xml": _assessment(quiz, ident),
        f"{ident}/assessment_meta.xml": _settings(quiz, ident),
    }
    return zipped((name, xml_file(root)) for name, root in files.items())


def notes(quiz: Quiz) -> list[str]:
    said = ["Canvas cannot recognise a wrong number, so its feedback lists the known ones."]
    if any(len(pool.questions[0].boxes) > 1 for pool in quiz.pools):
        said.append("It gives a question's steps equal weight, and carries no error forward.")
    if any(pool.kind in (Kind.WRITTEN, Kind.CODE) for pool in quiz.pools):
        key = "the exam's key" if quiz.is_exam else f"`dtcourse key {quiz.name} --out key.html`"
        said.append(
            "Essays are marked by hand. Canvas has no place for a model answer that students "
            f"cannot see, so take it from {key}."
        )
    if quiz.is_exam:
        said.append("Students see no answers or feedback until you allow that in the quiz.")
    said.append("To import: Settings > Import Course Content > QTI .zip file. Then publish it.")
    return said


def _manifest(ident: str) -> Element:
    settings = f"{ident}/assessment_meta.xml"
    questions = element(
        "resource",
        element("file", href=f"{ident}/{ident}.xml"),
        element("dependency", identifierref=f"{ident}_meta"),
        identifier=ident,
        type="imsqti_xmlv1p2",
    )
    named = {"identifier": f"{ident}_meta", "type": SETTINGS_TYPE, "href": settings}
    meta = element("resource", element("file", href=settings), **named)
    parts = [element("organizations"), element("resources", questions, meta)]
    return element("manifest", *parts, identifier=f"{ident}_manifest", xmlns=MANIFEST)


def _settings(quiz: Quiz, ident: str) -> Element:
    settings = {
        "title": quiz.title,
        "quiz_type": "assignment",
        "points_possible": plainly(round(sum(pool.points for pool in quiz.pools), 6)),
        "shuffle_answers": "true",
        "allowed_attempts": "1",
        "hide_results": "always" if quiz.is_exam else "",
        "show_correct_answers": "false" if quiz.is_exam else "true",
        "available": "false",
    }
    parts = (element(name, value) for name, value in settings.items())
    return element("quiz", *parts, identifier=ident, xmlns=SETTINGS)


def _assessment(quiz: Quiz, ident: str) -> Element:
    groups = (_group(pool, f"{ident}_{number}") for number, pool in enumerate(quiz.pools, 1))
    root = element("section", *groups, ident="root_section")
    assessment = element("assessment", root, ident=ident, title=quiz.title)
    return element("questestinterop", assessment, xmlns=QTI)


def _group(pool: Pool, ident: str) -> Element:
    points = element("selection_extension", element("points_per_item", plainly(pool.points)))
    pick_one = element("selection", element("selection_number", "1"), points)
    group = element("section", element("selection_ordering", pick_one), ident=ident)
    group.set("title", pool.title)
    for place, question in enumerate(pool.questions, 1):
        parts = _parts(_item(question), question.working, pool.points)
        title = f"{pool.exercise} {place:02}"
        group.append(element("item", *parts, ident=f"{ident}_{place}", title=title))
    return group


def _parts(item: Item, working: Markup, points: float) -> Iterator[Element]:
    fields = [_field("question_type", item.type), _field("points_possible", plainly(points))]
    yield element("itemmetadata", element("qtimetadata", *fields))
    yield element("presentation", _html(Markup("<div>{}</div>").format(item.text)), *item.responses)
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    always = [_show("general_fb", element("other"))] if working else []
    yield element("resprocessing", element("outcomes", score), *always, *item.conditions)
    for ident, html in {"general_fb": working, **item.feedback}.items():
        if html:
            yield element("itemfeedback", element("flow_mat", _html(html)), ident=ident)


def _item(question: Question) -> Item:
    match question.boxes:
        case []:
            anything = element("respcondition", _when(element("other")), continue_="No")
            return Item("essay_question", question.prompt, [_typed()], [anything])
        case [OptionBox() as box] if sum(option.is_right for option in box.options) == 1:
            return _multiple_choice(question.prompt, box)
        case [NumberBox() as box] if box.is_whole or box.right.tolerance >= FINEST:
            return _numerical(question.prompt, box)
    return _blanks(question)


def _multiple_choice(prompt: Markup, box: OptionBox) -> Item:
    options = {str(ident): option for ident, option in enumerate(box.options, FIRST_ANSWER)}
    labels = (element("response_label", _html(one.text), ident=i) for i, one in options.items())
    choice = element("render_choice", *labels)
    response = element("response_lid", choice, ident=RESPONSE, rcardinality="Single")
    feedback = {f"{ident}_fb": option.feedback for ident, option in options.items()}
    conditions = [_show(f"{i}_fb", _is("varequal", i)) for i in options if options[i].feedback]
    conditions += [_score(_is("varequal", i)) for i in options if options[i].is_right]
    return Item("multiple_choice_question", prompt, [response], conditions, feedback)


def _numerical(prompt: Markup, box: NumberBox) -> Item:
    value = box.right.value
    least = _is("vargte", plainly(value - box.right.tolerance))
    most = _is("varlte", plainly(value + box.right.tolerance))
    within = element("or", _is("varequal", plainly(value)), element("and", least, most))
    conditions = [_score(within)]
    if wrong := _known_mistakes(box):
        conditions.append(_show("general_incorrect_fb", element("other")))
    text = prompt + paragraph("Type a decimal, not a fraction or a per cent.")
    feedback = {"general_incorrect_fb": wrong}
    return Item("numerical_question", text, [_typed(fibtype="Decimal")], conditions, feedback)


def _blanks(question: Question) -> Item:
    """The one type that holds several typed answers. Groups cannot keep steps together."""
    item = Item("fill_in_multiple_blanks_question", question.prompt, [], [])
    all_text = question.prompt + "".join(box.label for box in question.boxes)
    names = (f"step{n}" for n in count(1) if f"[step{n}]" not in all_text)
    idents = map(str, count(FIRST_ANSWER))
    share = f"{100 / len(question.boxes):.2f}"
    wrong = Markup()
    for box, name in zip(question.boxes, names, strict=False):
        item.text += Markup("<p>{}: [{}] ({})</p>").format(box.label, name, _what_to_type(box))
        right = [element("response_label", _plain(t), ident=next(idents)) for t in _accepted(box)]
        response = f"response_{name}"
        choice = element("render_choice", *right)
        item.responses.append(element("response_lid", _plain(name), choice, ident=response))
        first = element("varequal", right[0].attrib["ident"], respident=response)
        add = element("setvar", share, varname="SCORE", action="Add")
        item.conditions.append(element("respcondition", _when(first), add))
        if known := _known_mistakes(box):
            wrong += Markup("<p><strong>{}</strong></p>{}").format(box.label, known)
    item.feedback["general_incorrect_fb"] = wrong
    return item


def _what_to_type(box: Box) -> Markup:
    if isinstance(box, OptionBox):
        return "one of: " + Markup(", ").join(option.text for option in box.options)
    if decimals := most_decimals(box):
        return Markup("a decimal, to at most {} place{}").format(decimals, "s" * (decimals > 1))
    return Markup("a whole number")


def _accepted(box: Box) -> list[str]:
    if isinstance(box, OptionBox):
        return [option.text.unescape() for option in box.options if option.is_right]
    return spellings(box)


def _known_mistakes(box: Box) -> Markup:
    if isinstance(box, OptionBox):
        rows = [[option.text, option.feedback] for option in box.options if not option.is_right]
        return table(["If you gave", "then"], rows) if rows else Markup()
    values = [[f"{slip.value:z.{box.decimals}f}", slip.feedback] for slip in box.slips]
    listed = table(["If you got", "then"], values) if values else Markup()
    return listed + paragraph(box.advice) if box.advice else listed


def _typed(**attributes: str) -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), **attributes)
    return element("response_str", box, ident=RESPONSE, rcardinality="Single")


def _is(comparison: str, value: str) -> Element:
    return element(comparison, value, respident=RESPONSE)


def _when(condition: Element) -> Element:
    return element("conditionvar", condition)


def _score(condition: Element) -> Element:
    full = element("setvar", "100", varname="SCORE", action="Set")
    return element("respcondition", _when(condition), full, continue_="No")


def _show(feedback: str, condition: Element) -> Element:
    link = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return element("respcondition", _when(condition), link, continue_="Yes")


def _field(name: str, value: str) -> Element:
    return element("qtimetadatafield", element("fieldlabel", name), element("fieldentry", value))


def _html(html: Markup) -> Element:
    return element("material", element("mattext", html, texttype="text/html"))


def _plain(text: str) -> Element:
    return element("material", element("mattext", text, texttype="text/plain"))
