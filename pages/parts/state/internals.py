"""All that the app takes from Streamlit beyond its public interface.

If one of these names moves, a test fails. The app still works, though it sends and keeps more.
"""

from contextlib import suppress
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx


def _context() -> Any:
    return get_script_run_ctx()


def session_id() -> str:
    return str(_context().session_id)


def page_id() -> str:
    return str(getattr(_context(), "page_script_hash", ""))[:8]


def _widgets() -> Any:
    """The widgets' callbacks, and the values that the browser sent with this run."""
    return _context().session_state._state._new_widget_state


def browser_has(key: str) -> bool:
    """Whether the browser has drawn the widget with this key, and so holds its value."""
    with suppress(AttributeError):
        return any(widget.endswith(f"-{key}") for widget in _widgets().states)
    return False


def release_uploads() -> None:
    """Streamlit would keep them until the tab closes, outside the workspace's limits."""
    with suppress(AttributeError):
        _context().uploaded_file_mgr.remove_session_files(session_id())


def release_old_widgets() -> None:
    """Every widget ever drawn keeps its callback, and through that the table it was drawn for."""
    with suppress(AttributeError):
        widgets = _widgets()
        in_use = {*widgets.states, *_context().shared.widget_ids_this_run.snapshot()}
        for widget in widgets.widget_metadata.keys() - in_use:
            del widgets.widget_metadata[widget]
