"""Says which installed font takes the place of one that may not be shipped."""

# These have the same widths, or widths so near that lines break alike.
TWINS = {
    "Carlito": ["Calibri", "Calibri Light"],
    "Caladea": ["Cambria"],
    "Liberation Sans": ["Arial", "ArialMT", "Arial Unicode MS", "Helvetica", "Albany", "Albany AMT", "Arimo"],
    "Liberation Serif": ["Times New Roman", "Times", "Times-Roman", "Thorndale", "Thorndale AMT", "Tinos"],
    "Liberation Mono": ["Courier New", "Courier", "Cumberland", "Cumberland AMT", "Cousine"],
}
# These only look alike. None may be a twin: `fonts.py` looks no further in a PDF that holds only twins.
LOOKALIKES = {
    "Noto Sans": ["Aptos", "Aptos Display", "Segoe UI", "Tahoma", "Trebuchet MS", "Candara", "Corbel"],
    "DejaVu Sans": ["Verdana"],
    "Noto Serif": ["Georgia", "Constantia", "Garamond", "Book Antiqua", "Palatino Linotype"],
    "DejaVu Sans Mono": ["Consolas", "Lucida Console", "Aptos Mono"],
}


def configure(home):
    """Fontconfig reads this after the system's files."""
    aliases = "".join(
        f'<alias binding="same"><family>{name}</family><accept><family>{stand_in}</family></accept></alias>'
        for stand_in, names in (TWINS | LOOKALIKES).items()
        for name in names
    )
    path = home / ".config/fontconfig/fonts.conf"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<fontconfig>{aliases}</fontconfig>")
