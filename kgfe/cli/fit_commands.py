"""The commands that make a run: fit and curate."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from kgfe.cli import options as o
from kgfe.cli.options import Texts, argument, option
from kgfe.cli.output import emit, history_said, say, show
from kgfe.discriminator import reasoner
from kgfe.errors import InputError
from kgfe.report import Report
from kgfe.runs.folder import FEATURES, LOG, REPORT, RunFolder
from kgfe.tables.reading import Reading

if TYPE_CHECKING:
    from kgfe.features import FeatureSet


@o.reads_tables
def fit(
    data: o.Data,
    *,
    target: Annotated[str, option("The column to predict.", "COLUMN")],
    out: Annotated[Path | None, option("The folder for the results.  [required]", "DIR")] = None,
    columns: o.Columns = None,
    description: o.Description = "",
    ontology: o.Ontologies = None,
    model: Annotated[str, option("lightgbm, forest or linear.", "NAME")] = "lightgbm",
    task: Annotated[str, option("auto, regression or classification.", "NAME")] = "auto",
    loss: o.Loss = None,
    exposure: o.Exposure = None,
    metric: o.Metric = None,
    positive: Annotated[str | None, option("The class that is the event.", "CLASS")] = None,
    drop: Annotated[Texts, option("Leave a column out. Repeatable.", "COLUMN")] = None,
    groups: o.Groups = None,
    time: o.Time = None,
    related: o.Related = None,
    history: Annotated[
        Texts, option("Read earlier rows by this key, or true for one series.", "COLUMN|true")
    ] = None,
    horizon: Annotated[
        str | None, option('How long until a target is known, as in "30 days".', "LENGTH")
    ] = None,
    cv: Annotated[
        str | None, option("How many folds, or shuffled if rows are independent.", "N|shuffled")
    ] = None,
    weights: o.Weights = None,
    min_grade: o.MinGrade = "sound",
    strict: o.Strict = False,
    protected: Annotated[Texts, option("Derive nothing from this. Repeatable.", "COLUMN")] = None,
    allow: Annotated[
        Texts, option("A protected attribute or a leaking column to use. Repeatable.", "NAME")
    ] = None,
    max_association: Annotated[
        float | None, option("How closely a feature may track a protected column.", "0..1")
    ] = None,
    require: Annotated[Texts, option("Keep this formula. Repeatable.", "FORMULA")] = None,
    ban: Annotated[Texts, option("Never use this operator. Repeatable.", "OPERATOR")] = None,
    monotone: Annotated[
        Texts, option("Keep a column's shape monotone. Repeatable.", "COLUMN=rising|falling")
    ] = None,
    max_features: Annotated[int | None, option("The most features to keep.", "N")] = None,
    agents: Annotated[
        str, option("default, scorecard, kraft, reagen, febp or a TOML file.", "LINE-UP")
    ] = "default",
    llm: Annotated[Texts, option("Ask this language model too. Repeatable.", "MODEL")] = None,
    show_prompt: Annotated[
        bool, option("Print what each model would be sent, and stop.", None, "--show-prompt")
    ] = False,
    replay: Annotated[Path | None, option(f"Take replies from an earlier {LOG}.", "FILE")] = None,
    time_budget: Annotated[float | None, option("Stop searching after this.", "SECONDS")] = None,
    seed: Annotated[int, option("One seed gives one result.", "N")] = 0,
    jobs: o.Jobs = -1,
    force: o.Force = False,
    quiet: o.Quiet = False,
    reading: Reading,
) -> None:
    """Search a table for features, and save them with a report."""
    if out is None and not show_prompt:
        raise InputError("Name a folder for the results with --out.")
    directions = o.pairs(monotone, "--monotone", "COLUMN=rising or COLUMN=falling")
    listing = o.listing(related)
    inputs = [data, columns, agents, replay, *(ontology or ()), *listing.paths]
    folder = RunFolder(out, inputs, force) if out and not show_prompt else None
    reasoner.start()
    from kgfe.engineer import FeatureEngineer
    from kgfe.runs.related_files import read_for_fit
    from kgfe.runs.training import read_training

    training = read_training(
        data,
        target,
        drop=drop or (),
        groups=groups,
        weights=weights,
        reading=reading,
        related=read_for_fit(listing),
        history=o.split(history),
    )
    engineer = FeatureEngineer(
        estimator=model,
        task=task,
        columns=columns,
        description=description,
        ontologies=ontology or (),
        agents=agents,
        llms=_models(llm or [], agents, replay, folder),
        min_grade=min_grade,
        allow=o.split(allow, training.frame.columns),
        strict=strict,
        require=require or (),
        ban=o.split(ban),
        max_association=max_association,
        cv=int(cv) if cv and cv.isdecimal() else cv,
        time=time,
        history=history,
        horizon=horizon,
        loss=loss or "auto",
        exposure=exposure,
        monotone=directions or None,
        scoring=metric,
        positive=positive,
        max_features=max_features,
        time_budget=time_budget,
        random_state=seed,
        n_jobs=jobs,
        verbose=not quiet and sys.stderr.isatty(),
    )
    if folder is None:
        return _show_prompts(engineer, training.arguments(engineer, protected or ()))
    try:
        training.fit(engineer, protected or ())
    except KeyboardInterrupt:
        if not hasattr(engineer, "feature_set_"):
            say("Interrupted before any feature was validated. Nothing was saved.", err=True)
            raise
        _tell(folder, folder.save(engineer.feature_set_, engineer.report), quiet)
        say("Interrupted. The best set found so far was saved.", err=True)
        raise
    _tell(folder, folder.save(engineer.feature_set_, engineer.report), quiet)


def _models(named: list[str], agents: str, replay: Path | None, folder: RunFolder | None) -> list:
    """The `llms` setting. Its last entry sets the log or the replay for every model."""
    from kgfe.search.lineup import load_lineup

    if not any(seat.kind == "llm" for seat in load_lineup(agents, named).seats):
        if replay:
            raise InputError("--replay needs the models of that run. Name them with --llm.")
        return []
    if replay:
        return [*named, {"replay": replay}]
    return [*named, {"log": folder.path / LOG}] if folder else named


def _show_prompts(engineer: Any, arguments: tuple) -> None:
    from kgfe.proposers.llm import preview_prompts

    for model, prompt in preview_prompts(engineer, *arguments).items():
        say(f"The first prompt for {model}. Nothing was sent.", err=True)
        emit(prompt, None)


def _tell(folder: RunFolder, report: Report, quiet: bool) -> None:
    if not quiet:
        show(report.to_terminal())
        say()
        say(f"Wrote {folder.path / FEATURES} and {folder.path / REPORT}.")


@o.reads_tables
def curate(
    features: o.Features,
    data: Annotated[Path | None, argument("The training table, to score on.", "[DATA]")] = None,
    *,
    out: o.Folder,
    drop: Annotated[Texts, option("Remove a feature. Repeatable.", "NAME")] = None,
    rename: Annotated[Texts, option("Rename a feature. Repeatable.", "OLD=NEW")] = None,
    add: Annotated[Texts, option("Add one; needs DATA. Repeatable.", "[NAME=]FORMULA")] = None,
    reason: Annotated[Texts, option("Reword an explanation. Repeatable.", "NAME=TEXT")] = None,
    ontology: o.Ontologies = None,
    related: o.Related = None,
    jobs: o.Jobs = -1,
    force: o.Force = False,
    quiet: o.Quiet = False,
    reading: Reading,
) -> None:
    """Drop, rename, add or reword features, with no new search."""
    renamed = o.pairs(rename, "--rename", "OLD=NEW")
    reasons = o.pairs(reason, "--reason", "NAME=TEXT")
    listing = o.listing(related)
    folder = RunFolder(out, [features, data, *(ontology or ()), *listing.paths], force)
    reasoner.start()
    from kgfe import review
    from kgfe.features import load
    from kgfe.runs.related_files import read_for_set
    from kgfe.runs.training import read_labelled

    fitted, scorer = load(features), None
    if data:
        table, _ = read_labelled(fitted, data, reading=reading)
        events = read_for_set(listing, fitted, all_of_run=True)
        with history_said():
            scorer = review.Review(
                fitted, table, related=events or None, ontologies=ontology or (), n_jobs=jobs
            )
    curated = review.curate(
        fitted,
        drop=o.split(drop, [feature.name for feature in fitted.features_]),
        rename=renamed,
        add=_additions(add or [], fitted),
        reasons=reasons,
        ontologies=ontology or (),
        review=scorer,
    )

    def report() -> Report:
        return Report.of(curated, scorer.study(curated) if scorer else None, n_jobs=jobs)

    _tell(folder, folder.save(curated, report), quiet)


def _additions(texts: list[str], fitted: "FeatureSet") -> dict[str, str]:
    from kgfe.auditing.formula_lists import Item, split_name
    from kgfe.features import name_for, unique
    from kgfe.formula import parse
    from kgfe.review.restoring import column_names

    named: dict[str, str] = {}
    taken = [*column_names(fitted), *fitted.state_.formulas]
    for name, text in (split_name(Item(None, text), ()) for text in texts):
        if name in named:
            raise InputError(f"--add names {name!r} twice.")
        named[name or unique(name_for(parse(text)), [*taken, *named])] = text
    return named
