"""Finds the controls on whatever page is open, reads them, and uses them."""

from playwright.sync_api import TimeoutError as Unreachable

AREAS = ":is([data-testid=stMain], [data-testid=stPopoverBody])"
# The explorer is in a shadow root, which Playwright's selectors see into.
KINDS = {
    "list": "input[role=combobox]",
    "select": "select",
    "field": "input:is([type=text], [type=number]):not([role=combobox])",
    "slider": "input[type=range]",
    "tick": "label:has(input[type=checkbox])",
    "choice": "[role=radio], .segments button",
    "button": "[data-testid=stButton] button, .explorer .button, .marks button",
    "link": "[data-testid=stPageLink-NavLink], a.card",
    "menu": "[data-testid=stPopoverButton]",
    "fold": "summary",
}
TYPED = ("3", "12", "0.4", "0.15", "80%", "abc", "-1", "")
# The first takes the navigation away, and the second trains every model of the course.
LEFT_ALONE = ("Present", "Download as one file")
READ = """control => {
    const box = control.closest('[data-testid=stElementContainer]'), tick = control.querySelector('input');
    const name = control.ariaLabel ?? control.textContent;
    if (tick) return [name, tick.checked];
    if (control.matches('button')) return [name, control.ariaChecked ?? control.ariaPressed];
    const tags = box?.querySelector('[data-testid=stMultiSelect]')?.innerText ?? '';
    return [name, tags || (control.ariaValueText ?? control.value)];
}"""
BRIEF = 4000


def found(page, kind):
    return page.locator(AREAS).locator(KINDS[kind]).filter(visible=True)


def shown(page):
    """Each control that is on show, with its value."""
    kinds = [kind for kind in KINDS if kind not in ("button", "link", "menu", "fold")]
    return [pair for kind in kinds for pair in found(page, kind).evaluate_all(f"all => all.map({READ})")]


def shown_everywhere(page):
    """The same, with what each menu and closed fold holds. It only looks."""
    pairs = shown(page)
    for menu in found(page, "menu").all():
        menu.click()
        page.get_by_test_id("stPopoverBody").wait_for()
        page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
        pairs += shown(page)
        page.keyboard.press("Escape")
        page.get_by_test_id("stPopoverBody").wait_for(state="hidden")
    for fold in found(page, "fold").all():
        if not fold.evaluate("summary => summary.parentElement.open"):
            fold.dispatch_event("click")
        pairs += shown(page)
    return {tuple(pair) for pair in pairs}


def use_any(page, dice):
    """Uses a control in a hurry, and says which. It may be gone by the time that it is reached."""
    every = [(kind, each) for kind in KINDS for each in found(page, kind).all()]
    if not every:
        return "nothing"
    kind, control = dice.choice(every)
    try:
        name = control.evaluate("control => control.ariaLabel ?? control.textContent", timeout=BRIEF)
        if name in LEFT_ALONE or not control.is_enabled(timeout=BRIEF):
            return f"passed over {name}"
        return f"{kind} {name}: {_use(page, dice, kind, control)}"
    except Unreachable:
        page.keyboard.press("Escape")
        return f"missed a {kind}"


def _use(page, dice, kind, control):
    if kind == "list":
        control.click(timeout=BRIEF)
        options = page.get_by_role("option")
        options.first.wait_for(timeout=BRIEF)
        option = options.nth(dice.randrange(max(1, options.count())))
        picked = option.text_content(timeout=BRIEF)
        option.click(timeout=BRIEF)
        return picked
    if kind == "select":
        return control.select_option(index=dice.randrange(control.locator("option").count()), timeout=BRIEF)
    if kind == "field":
        typed = dice.choice(TYPED)
        control.select_text(timeout=BRIEF)
        page.keyboard.press("Delete")
        page.keyboard.type(typed)
        page.keyboard.press(dice.choice(["Enter", "Tab"]))
        return typed
    if kind == "slider":
        return control.press(dice.choice(["ArrowLeft", "ArrowRight", "PageUp"]), timeout=BRIEF)
    clicks = dice.choice([1, 1, 2])
    control.click(click_count=clicks, timeout=BRIEF)
    return f"{clicks} clicks"
