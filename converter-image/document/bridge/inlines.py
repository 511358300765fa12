"""Turns what Pandoc would skip inside a paragraph into plain text."""

from wordml import W, add, from_style, run_of, value_of


def spell_out_answers(body):
    for parent in list(body.iter()):
        for index, run in reversed(list(enumerate(parent))):
            form = run.find(f"{W}fldChar/{W}ffData") if run.tag == W + "r" else None
            if form is not None and (answer := answer_of(form)):
                parent.insert(index, run_of(answer))


def answer_of(form):
    def value(path, absent):
        element = form.find(path)
        return absent if element is None else element.get(W + "val", "1")

    if form.find(W + "checkBox") is not None:
        checked = value(f"*/{W}checked", value(f"*/{W}default", "0"))
        return "☒" if checked in ("1", "true", "on") else "☐"
    choices = {str(index): entry.get(W + "val") for index, entry in enumerate(form.iter(W + "listEntry"))}
    return choices.get(value(f"*/{W}result", "0"))


def name_fonts(root, styles):
    """Pandoc translates the letters of a symbol font only where the run itself names the font."""

    def font_of(element):
        fonts = element.find(f"{W}rPr/{W}rFonts")
        return None if fonts is None else fonts.get(W + "ascii")

    for run in root.iter(W + "r"):
        if not font_of(run) and (font := from_style(styles, value_of(run, "rPr/rStyle"), font_of)):
            settings = run.find(W + "rPr")
            settings[:] = [setting for setting in settings if setting.tag != W + "rFonts"]
            add(settings, "rFonts").set(W + "ascii", font)


def spell_out_ruby(root):
    """The reading follows its word in brackets, as in a browser that cannot set it above."""
    for parent in list(root.iter()):
        for index, run in reversed(list(enumerate(parent))):
            ruby = run.find(W + "ruby") if run.tag == W + "r" else None
            if ruby is not None:
                reading = "".join(text.text or "" for text in ruby.iterfind(f"{W}rt//{W}t"))
                base = ruby.findall(f"{W}rubyBase/*")
                parent[index + 1 : index + 1] = [*base, run_of(f"({reading})")] if base and reading else base
                run.remove(ruby)
