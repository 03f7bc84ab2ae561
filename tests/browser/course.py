"""What the tests of the course ask of a page, in the app and in the file alike."""

OVERFLOWING = """lesson => {
    const parts = '.player, .stage, .explorer, .panel, .heading, .desk, .dials, .bar, .step, .problem';
    const page = document.querySelector('[data-testid=stMain]') ?? document.documentElement;
    const mayScroll = innerWidth < 860;
    return [page, ...lesson.querySelectorAll(parts)]
        .filter(box => box.scrollWidth > box.clientWidth + 2
            || (!mayScroll && box.scrollHeight > box.clientHeight + 4))
        .map(box => box.className || box.tagName);
}"""
# Pairs of words that are drawn over each other. What scrolls, and the parts of a formula, are left out.
OVERLAPPING = """lesson => {
    const words = [], walker = document.createTreeWalker(lesson, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode, range = new Range(), owner = node.parentElement;
        if (!node.data.trim() || !owner.checkVisibility({visibilityProperty: true})) continue;
        if (owner.closest('.spoken, .fold ol, .fold pre, math, title, .heading > b')) continue;
        if (owner.closest('.desk') && innerWidth < 860) continue;  // there it floats over the pictures
        range.selectNodeContents(node);
        const slack = 0.36 * parseFloat(getComputedStyle(owner).fontSize);
        for (const {left, right, top, bottom} of range.getClientRects()) {
            const box = {left: left + 1, right: right - 1, top: top + slack, bottom: bottom - slack};
            words.push({text: node.data, ...box});
        }
    }
    return words.flatMap((a, at) => words.slice(0, at)
        .filter(b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map(b => `${a.text} | ${b.text}`));
}"""
SMALLEST_TEXT = """lesson => Math.min(...[...lesson.querySelectorAll('*')]
    .filter(each => each.checkVisibility() && !each.closest('math'))
    .filter(each => [...each.childNodes].some(node => node.data?.trim()))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def button(page, name):
    return page.get_by_role("button", name=name)


def drawn(page):
    """Charts are laid out a frame after their room has changed."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".lesson")


def overflowing(page):
    return drawn(page).evaluate(OVERFLOWING)


def illegible(page):
    return overflowing(page) + page.locator(".lesson").evaluate(OVERLAPPING)


def swipe(page, x, y, across=0, down=0):
    """With a finger. With no distance it is a tap."""
    device = page.context.new_cdp_session(page)
    device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for tenth in range(1, 11) if across or down else ():
        point = {"x": x + across * tenth / 10, "y": y + down * tenth / 10}
        device.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
