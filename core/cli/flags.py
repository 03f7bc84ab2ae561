"""The command's options. A flag with no value is a switch, and "..." marks one that may be repeated."""

from collections.abc import Callable
from typing import Any

import click

Flags = dict[str, str]

ANALYSIS: Flags = {
    "--target COLUMN": "The label.",
    "--positive LABEL": "The class to flag. Default: the one that reads as yes, else the rarer.",
    "--score COLUMN...": (
        "Use these scores and train nothing. The first is judged; others are compared with it."
    ),
    "--lower-is-positive": "Low scores mean the positive class.",
    "--class-score LABEL=COLUMN...": "Your own scores for three or more classes, once a class.",
    "--weight COLUMN": "Sampling weights.",
    "--count COLUMN": "How many cases each row of a grouped table stands for.",
    "--split-column COLUMN": "Your own train/test marks.",
    "--split-group COLUMN": "Keep each group on one side of every split.",
    "--split-time COLUMN": "Test on the latest rows, with folds that run forward.",
    "--member NAME": "The file to read inside a zip.",
    "--sheet NAME": "The sheet to read.",
    "--header-row N": "The row that holds the names, counted from 1; 0 for none.",
    "--separator MARK": "What parts the cells.",
    "--decimal MARK": "The decimal mark.",
    "--encoding NAME": "The text encoding.",
    "--date-order ORDER": "dmy or mdy.",
    "--kind COLUMN=KIND...": "Read a column as a number, category or date.",
    "--drop COLUMN...": "Leave a feature out.",
    "--keep COLUMN...": "Keep a feature that would be left out.",
    "--merge LABEL=LABEL...": "Count the first class as the second.",
    "--skip-class LABEL...": "Leave a class out.",
    "--class-order LABEL...": "The classes in order, once each.",
    "--cut-at VALUE": "Make two classes of a measurement: below this, and this or more.",
    "--blank-is-no": "A blank label means no.",
    "--model NAME": "logistic (default), ovr, ovo, tree, forest or boosting.",
    "--param NAME=VALUE...": "A parameter of the model or treatment.",
    "--search": "Choose C, or the depth, by cross-validation inside each fold.",
    "--imbalance NAME": (
        "none (default), weights, over, under, smote, smotenc, borderline, adasyn, smote-tomek or smote-enn."
    ),
    "--calibrate NAME": "prior, sigmoid or isotonic.",
    "--cost COSTS": "As in tp=-1,fn=100,fp=1,tn=0. One not named is 0; a value may be a column.",
    "--threshold T": "A fixed threshold.",
    "--goal NAME": "cost, f1, f2, fbeta, youden, mcc, accuracy, precision or recall.",
    "--beta B": "Beta, for the goal fbeta.",
    "--per-row": "Flag each row by its own expected cost.",
    "--min-recall R": "The least recall allowed.",
    "--min-precision P": "The least precision allowed.",
    "--max-fpr F": "The highest false positive rate allowed.",
    "--max-flagged MOST": "The most rows flagged: a count, or a share such as 5%.",
    "--per-rows ROWS": "What that count is out of. Default: the tuning rows.",
    "--confidence C": "Hold the recall floor with this confidence, such as 0.95.",
    "--class-cost MATRIX": (
        "Decide among classes by least expected cost: equal, distance, or rows as in 0,1,4;2,0,1;8,2,0."
    ),
    "--min-confidence C": "Answer only when the top class scores this or more.",
    "--pass-cost COST": "What passing a case to a person costs. Default: 0.3.",
    "--by COLUMN": "Also report each subgroup.",
    "--prevalence SHARE": "The share of positives to expect in production.",
    "--resample-rows": "Run the slow bootstrap on a large table with groups, weights or per-row costs.",
    "--seed N": "The same input and seed give the same output. Default: 0.",
}
OUTPUT: Flags = {
    "--json": "Print JSON, and nothing else.",
    "--html FILE": "Write the report.",
    "--decisions FILE": "Write the rows with score and decision, as CSV or xlsx.",
    "--apply FILE": "Make --decisions hold this new file's rows.",
    "--thresholds FILE": "Write the counts at every threshold, as CSV.",
    "--export-model FILE": "Write the model, and FILE.py, which shows how to use it.",
    "--sql FILE": "Write the rule as SQL.",
    "--sql-dialect NAME": "standard (default) or sqlite. They differ only on dates.",
    "--script FILE": "Write a script that repeats the run, and FILE.csv, the rows that it reads.",
    "--save FILE": "Write the study.",
    "--no-table": "Leave the table out of the study.",
}
SERVER: Flags = {
    "--port N": "Default: the first free port from 8501.",
    "--host ADDRESS": "Listen on this address; 0.0.0.0 opens the app to the room.",
    "--share": "With --host, let every visitor see FILE.",
    "--no-browser": "Do not open a browser.",
}


def with_flags(*tables: Flags) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for usage, help_text in reversed([entry for table in tables for entry in table.items()]):
            flag, _, value = usage.partition(" ")
            shape: dict[str, Any] = {"is_flag": True}
            if value:
                shape = {
                    "metavar": value,
                    "multiple": value.endswith("..."),
                    "type": int if value == "N" else str,
                }
            function = click.option(flag, help=help_text, **shape)(function)
        return function

    return decorate


def given(values: dict[str, Any], table: Flags = SERVER) -> dict[str, Any]:
    """Those of the table's options that were really typed."""
    names = {usage.split()[0][2:].replace("-", "_") for usage in table}
    return {
        name: value
        for name, value in values.items()
        if name in names and value is not None and value is not False and value != ()
    }
