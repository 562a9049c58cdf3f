"""A QTI zip, imported and marked by the rules of Classic Quizzes in canvas-lms."""

import io
import re
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

from quizzes.lms import Box, Pool, Question, Refused, picked_from, require

FOR_THE_WHOLE_QUESTION = re.compile("wrong|correct|general|all|solution")


def read(data):
    settings, assessment = _files(data)
    require(settings.get("identifier") == assessment.get("ident"), "settings for another quiz")
    idents = [node.get("ident") for tag in ("section", "item") for node in assessment.iter(tag)]
    require(len(set(idents)) == len(idents), "two questions with one ident")
    pools = []
    for group in assessment.findall("section/section"):
        require(group.find("section") is None, "nested groups")
        require(group.findtext(".//selection_number") == "1", "a group that does not pick one")
        questions = list(map(_question, group.findall("item")))
        pools.append(
            Pool(group.get("title"), float(group.findtext(".//points_per_item")), questions)
        )
    return pools


def settings_of(data):
    return {node.tag: node.text for node in _files(data)[0]}


def _files(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        resources = _parsed(archive, "imsmanifest.xml").findall("resources/resource")
        [quiz] = [one for one in resources if one.get("type") == "imsqti_xmlv1p2"]
        needed = quiz.find("dependency").get("identifierref")
        [settings] = [one for one in resources if one.get("identifier") == needed]
        questions = _parsed(archive, quiz.find("file").get("href"))
        return _parsed(archive, settings.get("href")), questions.find("assessment")


def _parsed(archive, name):
    try:
        root = ElementTree.fromstring(archive.read(name))
    except (ElementTree.ParseError, KeyError) as error:
        raise Refused("a missing or malformed file") from error
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def _question(item):
    fields = {one[0].text: one[1].text for one in item.iter("qtimetadatafield")}
    kind = fields["question_type"]
    text = item.findtext("presentation/material/mattext")
    feedback = {one.get("ident"): one.findtext(".//mattext") for one in item.iter("itemfeedback")}
    links = {link.get("linkrefid") for link in item.iter("displayfeedback")}
    require(links <= feedback.keys(), "a link to no feedback")
    if_wrong = feedback.get("general_incorrect_fb", "")
    boxes = []
    if kind == "numerical_question":
        boxes = [_numeric(item, if_wrong)]
    elif kind == "multiple_choice_question":
        boxes = [_choice(item, feedback)]
    elif kind == "fill_in_multiple_blanks_question":
        for response in item.iter("response_lid"):
            blank = response.get("ident").removeprefix("response_")
            require(blank[0].isalpha() and text.count(f"[{blank}]") == 1, "a blank out of place")
            text = text.replace(f"[{blank}]", "<input>")
            boxes.append(_blank(response, if_wrong))
    else:
        require(kind == "essay_question", "an unknown type")
    return Question(item.get("title"), kind, text, boxes, feedback.get("general_fb", ""))


def _numeric(item, if_wrong):
    """Every margin counts as right, whatever its score. Four decimals are kept."""
    right = []
    for condition in item.findall("resprocessing/respcondition/conditionvar/or"):
        exact = Decimal(condition.findtext("varequal"))
        margin = Decimal(condition.findtext("and/varlte")) - exact
        require(exact - Decimal(condition.findtext("and/vargte")) == margin, "uneven bounds")
        right.append((exact, margin))

    def mark(typed):
        number = round(Decimal(typed), 4) if re.fullmatch(r"-?[\d.]+", typed) else None
        if number is not None and any(abs(number - exact) <= margin for exact, margin in right):
            return 1, ""
        return 0, if_wrong

    return Box(1, mark)


def _choice(item, feedback):
    scoring = [one for one in item.iter("respcondition") if one.findtext("setvar") == "100"]
    right = [one.findtext("conditionvar/varequal") for one in scoring]
    shown = {
        one.findtext("conditionvar/varequal"): one.find("displayfeedback").get("linkrefid")
        for one in item.iter("respcondition")
        if one.find("displayfeedback") is not None and one.find("conditionvar/varequal") is not None
    }
    require(not any(map(FOR_THE_WHOLE_QUESTION.search, shown.values())), "a misleading id")
    options = []
    for label in item.iter("response_label"):
        ident = label.get("ident")
        reply = feedback.get(shown.get(ident), "")
        options.append((label.findtext(".//mattext"), int(ident in right), reply))
    return picked_from(options)


def _blank(response, if_wrong):
    """Every listed text is right. Only case and the spaces around it are ignored."""
    labels = response.iter("response_label")
    right = {label.findtext(".//mattext").strip().lower() for label in labels}
    require(right, "a blank with no answer")
    return Box(1, lambda typed: (1, "") if typed.strip().lower() in right else (0, if_wrong))
