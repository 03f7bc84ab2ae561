"""Random edits at human speed. After each burst the screen, the address and the export agree with `evaluate`.

THRESHOLDLAB_SOAK gives the seconds for a long run, and THRESHOLDLAB_SEED another sequence.
"""

import os
import random
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import Page, expect

from core import evaluate
from core.study.links import config_from
from tests.browser.harness import (
    LISTEN,
    counts,
    go_to,
    handle,
    metric,
    network_cut,
    point_on,
    press,
    settle,
    type_in,
    upload,
    visit,
    write_in,
)
from tests.made_up_labels import comments, pairs

FIELDS = {"fn": "A miss costs", "fp": "A false alarm costs"}
BURSTS = 4


@dataclass
class Tab:
    """What she believes that she has set."""

    page: Page
    dice: random.Random
    costs: dict = field(default_factory=lambda: {"fn": 5, "fp": 1})
    aim: dict = field(default_factory=dict)

    def press(self, control):
        control.click(delay=self.dice.randint(0, 150))

    def type_cost(self):
        cell = self.dice.choice(list(FIELDS))
        self.costs[cell] = self.dice.choice([cost for cost in range(1, 30) if cost != self.costs[cell]])
        write_in(self.page, FIELDS[cell], self.costs[cell])

    def type_threshold(self):
        self.aim = {"threshold": self.dice.randint(1000, 9000) / 10_000}
        write_in(self.page, "Threshold", self.aim["threshold"])

    def pick_goal(self):
        goal, label = self.dice.choice([("cost", "Lowest cost"), ("f1", "Best F1")])
        self.press(self.page.get_by_role("button", name=label))
        self.aim = {"goal": goal}

    def drag(self):
        handle(self.page).hover()
        self.page.mouse.down()
        self.page.mouse.move(*point_on(handle(self.page), self.dice.uniform(0.1, 0.9)), steps=3)
        self.aim = {"threshold": metric(self.page, "threshold")}
        self.page.mouse.up()

    def switch_page(self):
        links = self.page.get_by_test_id("stTopNavLink")
        self.press(links.filter(has_text=self.dice.choice(["Data", "Model", "Export", "Classes"])))
        expect(handle(self.page)).to_have_count(0)
        self.press(links.filter(has_text="Threshold"))
        expect(handle(self.page)).to_be_visible()

    def reload(self):
        self.page.reload()
        expect(handle(self.page)).to_be_visible()

    def lose_the_socket(self):
        with network_cut(self.page):
            self.drag()

    def check(self, story):
        page, expected = self.page, evaluate("sample:credit", cost=self.costs, **self.aim)
        page.locator(".sentence").click()
        settle(page, 250)
        figures = expected.to_dict()["tuning"]
        shown = {**counts(page), "cost": metric(page, "cost")}
        assert shown == {name: figures[name] for name in shown}, story
        assert metric(page, "threshold") == expected.threshold, story
        assert {cell: int(page.get_by_label(FIELDS[cell]).input_value()) for cell in FIELDS} == self.costs, (
            story
        )
        linked = config_from(parse_qs(urlsplit(page.url).query))[0].objective
        asked = expected.study.config.objective
        assert (linked.costs, linked.threshold) == (asked.costs, asked.threshold), story
        assert linked.threshold is not None or linked.aim == asked.aim, story
        go_to(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("button", name="SQL").first.click()
        assert download.value.path().read_text() == expected.to_sql(), story
        go_to(page, "Threshold")


EDITS = [Tab.type_cost] * 3 + [Tab.pick_goal] * 2 + [Tab.type_threshold, Tab.drag]
UPSETS = [Tab.switch_page, Tab.reload, Tab.lose_the_socket, Tab.pick_goal]


def test_the_screen_the_address_and_the_export_agree_with_evaluate(page, server):
    dice = random.Random(int(os.environ.get("THRESHOLDLAB_SEED", "0")))
    second = page.context.new_page()
    second.add_init_script(LISTEN)
    visit(page, f"{server.url}/?sample=credit")
    visit(second, page.url)
    tabs, story = [Tab(page, dice), Tab(second, dice)], []
    end, bursts = time.monotonic() + float(os.environ.get("THRESHOLDLAB_SOAK", "0")), 0
    while bursts < BURSTS or time.monotonic() < end:
        tab = dice.choice(tabs)
        tab.page.bring_to_front()
        steps = [
            *dice.choices(EDITS, k=dice.randint(1, 3)),
            UPSETS[bursts % 4],
            *dice.choices(EDITS, k=bursts % 3),
        ]
        for step in steps:
            step(tab)
            story.append(f"{tabs.index(tab)} {step.__name__} {tab.costs} {tab.aim}")
        tab.check("\n".join(story[-10:]))
        bursts += 1
    print(f"{bursts} bursts, {len(story)} steps")


def test_several_labels_agree_with_evaluate(page, server, tmp_path):
    dice, path = random.Random(int(os.environ.get("THRESHOLDLAB_SEED", "0"))), tmp_path / "comments.csv"
    comments().to_csv(path, index=False)
    own = {label: {"cost": {"fn": 5, "fp": 1}} for label in pairs()}

    def row(label):
        return page.locator(f"[data-label={label}]")

    def cost_for_all(_):
        write_in(page, FIELDS["fn"], cost := dice.randint(2, 30))
        for options in own.values():
            options["cost"]["fn"] = cost

    def cost_for_one(label):
        page.get_by_role("button", name=f"Open {label} on Threshold").click()
        own[label]["cost"]["fp"] += 1
        expect(handle(page)).to_be_visible()
        write_in(page, FIELDS["fp"], own[label]["cost"]["fp"])
        page.get_by_test_id("stTopNavLink").filter(has_text="Labels").click()
        expect(row(label)).to_be_visible()

    def drag(label):
        slider = row(label).get_by_role("slider")
        slider.hover()
        page.mouse.down()
        page.mouse.move(*point_on(slider, dice.uniform(0.1, 0.9)), steps=3)
        own[label]["threshold"] = float(slider.get_attribute("aria-valuetext"))
        page.mouse.up()

    def aim_for_all(_):
        page.get_by_label("Aim for").select_option("cost")
        for options in own.values():
            options.pop("threshold", None)

    def reload(label):
        page.reload()
        expect(row(label)).to_be_visible()

    visit(page, f"{server.url}/data")
    upload(page, path)
    press(page, "Use these scores")
    type_in(page, FIELDS["fn"], 5)
    end, bursts = time.monotonic() + float(os.environ.get("THRESHOLDLAB_SOAK", "0")), 0
    while not bursts or time.monotonic() < end:
        steps = dice.sample([cost_for_all, cost_for_one, drag, drag, aim_for_all, reload], 6)
        for step in steps:
            step(dice.choice(list(own)))
        page.get_by_text("For every label").click()
        settle(page, 250)
        expected, story = evaluate(path, for_label=own), [own, *(step.__name__ for step in steps)]
        for label, result in expected.labels.items():
            assert metric(row(label), "cost") == result.tuning.cost, story
        for kind in ("macro", "micro"):
            shown = metric(page.locator(f"[data-average={kind}]"), "f1")
            assert shown == pytest.approx(expected.averages[kind]["f1"]), story
        go_to(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("button", name="Rule").first.click()
        assert download.value.path().read_text() == expected.to_rule(), story
        go_to(page, "Labels")
        bursts += 1
