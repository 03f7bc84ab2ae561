"""A visitor's words stay words, and a visitor's data stays hers."""

import re

import psutil
from playwright.sync_api import expect

from tests.browser.harness import (
    counts,
    go_to,
    metric,
    press,
    serving,
    settle,
    type_in,
    upload,
    visit,
)
from tests.made_up import mixed

NAMES = {"age": "![x](y)", "spend": "$5 to $10", "plan": "%{x}", "y": "<b>label</b>"}
LABELS = {"yes": "<img src=z>", "no": "**no** $a$"}
MARKUP = "img[src$=y], img[src$=z], .katex, a[href$='/y'], strong:text-is('no'), b:text-is('label')"


def train_on(page, server, path):
    visit(page, f"{server.url}/data")
    upload(page, path)
    press(page, "Train")


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def look_over(page):
    expect(page.locator(MARKUP)).to_have_count(0)
    expect(page.get_by_test_id("stMain")).not_to_contain_text("fault of ours")
    assert [url for url in page.requested if url.endswith(("/y", "/z"))] == []
    return page.get_by_test_id("stMain").text_content()


def walk(page, titles):
    """Every page, and every view that its first switch offers."""
    seen = {}
    for title in titles:
        go_to(page, title)
        seen[title] = look_over(page)
        for view in page.get_by_role("radiogroup", name="View").get_by_role("radio").all()[1:]:
            view.click()
            settle(page, 250)
            seen[title] += look_over(page)
    return seen


def test_hostile_names_show_as_typed_on_every_page(page, server, tmp_path):
    frame = mixed(300).replace({"y": LABELS, "plan": {"pro": "[a](y)"}}).rename(columns=NAMES)
    train_on(page, server, saved(frame, tmp_path / "![f](y) <b>.csv"))
    expect(page.locator(".caption")).to_contain_text("![f](y) <b>.csv · <b>label</b> = <img src=z>")

    seen = walk(page, ("Data", "Model", "Imbalance", "Evidence", "Export", "Lessons", "Threshold"))

    assert all(name in seen["Model"] for name in ("![x](y)", "$5 to $10", "%{x} = [a](y)", "<img src=z>"))
    assert all(label in seen["Imbalance"] for label in LABELS.values())
    visit(page, f"{server.url}/classes")
    assert "<b>label</b>” has two" in look_over(page)


def test_hostile_classes_show_as_typed(page, server, tmp_path):
    frame = mixed(300).replace({"y": LABELS})
    frame.loc[frame.spend > 30, "y"] = "![x](y) %{x}"
    train_on(page, server, saved(frame, tmp_path / "three.csv"))
    seen = walk(page, ("Classes", "Model", "Evidence", "Export"))
    assert all(label in seen["Classes"] for label in (*LABELS.values(), "![x](y) %{x}"))


def test_an_upload_survives_a_reload_and_reaches_nobody_else(visitor, server, tmp_path):
    mine, other = visitor(), visitor()
    train_on(mine, server, saved(mixed(), tmp_path / "secret.csv"))
    type_in(mine, "Threshold", 0.25)
    before = counts(mine)

    mine.reload()
    expect(mine.locator(".caption")).to_contain_text("secret.csv")
    assert (metric(mine, "threshold"), counts(mine)) == (0.25, before)
    assert re.fullmatch(rf"{server.url}/\?tab=\w+", mine.url)
    visit(other, mine.url)
    expect(other.locator(".caption")).to_contain_text("Bank marketing")

    visit(mine, f"{server.url}/?sample=credit")
    press(mine, "Keep my file")
    assert counts(mine) == before


def test_files_that_differ_in_one_cell_share_no_result(page, server, tmp_path):
    frame, totals = mixed(), []
    for label in ("yes", "no"):
        frame.loc[250, "y"] = label
        train_on(page, server, saved(frame, tmp_path / "same name.csv"))
        totals.append(metric(page, "tp") + metric(page, "fn"))
        press(page, "Test")
        totals[-1] += metric(page, "tp") + metric(page, "fn")
    assert totals[0] == totals[1] + 1


def test_by_default_it_listens_on_loopback_and_talks_to_no_other_host(page, server):
    visit(page, server.url)
    connections = psutil.Process(server.process.pid).net_connections()
    assert {end.ip for each in connections for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}


def test_the_room_does_not_see_the_hosts_file(visitor, tmp_path):
    path = saved(mixed(), tmp_path / "private.csv")
    with serving("open", path, "--target", "y", "--host", "0.0.0.0") as server:
        student, host, latecomer = visitor(), visitor(), visitor()
        visit(student, server.url)
        press(student, "QR code")
        expect(student.get_by_role("dialog").locator("img")).to_be_visible()
        visit(student, f"{server.url}/data")
        expect(student.get_by_text("Your file goes to the machine that runs this app")).to_be_visible()
        assert "private" not in student.content()

        printed = server.log.read_text()
        assert "Address for the room: http://" in printed
        key = printed.partition("host_key=")[2].split()[0]
        for page, title in ((host, "private.csv"), (latecomer, "Bank marketing")):
            visit(page, f"{server.url}/?host_key={key}")
            expect(page.locator(".caption")).to_contain_text(title)
