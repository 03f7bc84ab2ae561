"""Does the rule still hold on other rows? The Export and Evidence pages lead here."""

from pages.parts.export import export_check
from pages.parts.state import session

export_check.show(session.study())
