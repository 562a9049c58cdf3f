// Each character on a page of its own, so that typesetting.py can tell which have no glyph.

#set page(width: 3em, height: 3em, margin: 0pt)
#set text(font: "Libertinus Serif", top-edge: 1em, bottom-edge: 0em, dir: ltr)

#for character in json(bytes(sys.inputs.data)) { page(place(top + left, character)) }
