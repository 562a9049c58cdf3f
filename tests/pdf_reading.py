"""Reading back what a PDF shows."""

import unicodedata

import pypdfium2


def pages_of(pdf):
    """The text of each page, on one line. Mathematical letters come back as plain ones."""
    texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]
    texts = [text.replace("\ufffe", "-") for text in texts]  # a hyphen that ends a line
    return [" ".join(unicodedata.normalize("NFKC", text).split()) for text in texts]


def text_of(pdf):
    return " ".join(pages_of(pdf))


def places_of(pdf, character, page=0):
    """The middle of each such character, in points from the left and from the bottom."""
    text = pypdfium2.PdfDocument(pdf)[page].get_textpage()
    found = [n for n in range(text.count_chars()) if text.get_text_range(n, 1) == character]
    boxes = map(text.get_charbox, found)
    return [((left + right) / 2, (bottom + top) / 2) for left, bottom, right, top in boxes]


def pictures_of(pdf):
    """Each page in grey, with a pixel for each point."""
    return [page.render(grayscale=True).to_pil() for page in pypdfium2.PdfDocument(pdf)]
