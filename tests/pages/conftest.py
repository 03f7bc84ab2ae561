import pytest
from streamlit.runtime.pages_manager import PagesManager


@pytest.fixture(autouse=True)
def own_navigation(monkeypatch):
    """st.App keeps the folder named pages from taking over the navigation, and AppTest does not."""
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
