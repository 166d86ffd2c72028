"""Other things to learn: the user's tables, pictures and drawings, and ready-made sets."""

from mlp.ui.data_page.drawings import drawing_section
from mlp.ui.data_page.pictures import picture_section
from mlp.ui.data_page.stored import stored_section
from mlp.ui.data_page.tables import table_section
from mlp.ui.pickers import choose_section

SECTIONS = {
    "A table": table_section,
    "Pictures": picture_section,
    "Draw it": drawing_section,
    "Data sets": stored_section,
}

SECTIONS[choose_section(list(SECTIONS), "data section")]()
