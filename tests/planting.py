"""Plants leaks in clean tables, and measures by scikit-learn alone what each would do to a score."""

import zlib
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from scipy.stats import norm
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from support import audited, opened

TARGET = "y"
LIFT = 0.05


@dataclass
class Planted:
    """A frame with a leak. The other fields say what an honest analysis of it would do."""

    frame: pd.DataFrame
    column: str | None = None
    """The column that leaks, or that holds the patient."""
    patients: np.ndarray | None = None
    honest: pd.DataFrame | None = None
    """The frame without the leak, where that is more than leaving the column out or keeping patients together."""
    test: pd.DataFrame | None = None
    roles: dict = field(default_factory=dict)


def name(random):
    return str(random.choice(["v", "X", "q_", "col", "edx", "M"])) + str(random.integers(100, 999))


def copies(frame, share, random):
    rows = np.r_[np.arange(len(frame)), random.choice(len(frame), round(share * len(frame)))]
    return Planted(frame.iloc[rows], patients=rows)


def visits(frame, noise, random):
    """Three or four rows for each of at most 150 patients, whose values vary by this many standard deviations."""
    by_class = (random.permutation(np.flatnonzero(frame[TARGET] == label)) for label in (0, 1))
    chosen = np.sort(np.concatenate([rows[:most] for rows, most in zip(by_class, (100, 50), strict=True)]))
    rows = np.repeat(chosen, random.integers(3, 5, len(chosen)))
    made = frame.iloc[rows].reset_index(drop=True)
    for column in made.columns.drop(TARGET):
        if made[column].dtype.kind == "f":
            made[column] = (made[column] + random.normal(0, noise * frame[column].std(), len(made))).round(4)
        else:
            made[column] = made[column].mask(random.random(len(made)) < noise / 2, random.permutation(made[column]))
    return made, rows


def patient_column(frame, noise, random):
    made, rows = visits(frame, noise, random)
    column = str(random.choice(["patient", "Subject ID", "case_no", name(random)]))
    ids = [f"K{row}" for row in rows] if random.random() < 0.5 else np.unique(rows, return_inverse=True)[1] + 500
    return Planted(made.assign(**{column: ids}), column, rows)


def visits_without_an_id(frame, noise, random):
    """Half of the columns do not change between visits."""
    made, rows = visits(frame, noise, random)
    steady = random.permutation(frame.columns.drop(TARGET))[: frame.shape[1] // 2]
    return Planted(made.assign(**{column: frame[column].to_numpy()[rows] for column in steady}), patients=rows)


def patient_in_text(frame, noise, random):
    made, rows = visits(frame, noise, random)
    form = random.choice(["rec_S{:03}_{}", "{}-{}.png", "TCGA-A1-{:04X}-0{}A", "P{}V{}", "img/{1}_{0}"])
    texts = [form.format(row, visit) for row, visit in zip(rows, made.groupby(rows).cumcount(), strict=True)]
    column = name(random)
    return Planted(
        made.assign(**{column: texts}), column, rows, roles={"drop": [column]} if random.random() < 0.5 else {}
    )


def filled_by_class(frame, share, random):
    numeric = [
        each for each in frame.columns.drop(TARGET) if frame[each].dtype.kind == "f" and frame[each].nunique() > 9
    ]
    if not numeric:
        return None
    column = str(random.choice(numeric))
    gappy = frame[column].mask(random.random(len(frame)) < share)
    filled = gappy.fillna(gappy.groupby(frame[TARGET]).transform(str(random.choice(["mean", "median"]))))
    return Planted(frame.assign(**{column: filled}), column, honest=frame.assign(**{column: gappy}))


def follow_up_time(frame, auc, random):
    column = str(random.choice(["Time", "months followed", name(random), name(random), name(random)]))
    shift = np.sqrt(2) * norm.ppf(auc) * frame[TARGET]
    return Planted(frame.assign(**{column: np.exp(6 + 0.6 * (random.normal(size=len(frame)) - shift)).round()}), column)


def later_decision(frame, accuracy, random):
    """Such as a treatment that was given because of the outcome."""
    told = (frame[TARGET] == 1) == (random.random(len(frame)) < accuracy)
    column = name(random)
    return Planted(frame.assign(**{column: np.where(told, "A", "B") if random.random() < 0.5 else told * 1.0}), column)


def gaps_by_class(frame, accuracy, random):
    told = (frame[TARGET] == 1) == (random.random(len(frame)) < accuracy)
    column = name(random)
    return Planted(frame.assign(**{column: np.where(told, random.normal(size=len(frame)).round(3), np.nan)}), column)


def row_number(frame, order, random):
    """In a file that is sorted by class, wholly or in part."""
    column = str(random.choice(["Unnamed: 0", "No.", name(random), name(random)]))
    places = np.argsort(np.argsort(order * frame[TARGET].to_numpy() + random.random(len(frame))))
    return Planted(frame.assign(**{column: places + 1.0}), column)


def resampled(sampler):
    def plant(frame, ratio, random):
        features = frame.drop(columns=TARGET).select_dtypes(float) if sampler is SMOTE else frame.drop(columns=TARGET)
        counts = frame[TARGET].value_counts()
        if features.shape[1] < 2 or counts.min() >= 0.9 * ratio * counts.max():
            return None
        features = features.fillna(features.median()) if sampler is SMOTE else features
        X, y = sampler(sampling_strategy=ratio, random_state=int(random.integers(1000))).fit_resample(
            features, frame[TARGET]
        )
        return Planted(
            X.assign(**{TARGET: y}).round(random.choice([3, 15])), honest=features.assign(**{TARGET: frame[TARGET]})
        )

    return plant


def copies_in_test_file(frame, share, random):
    order = random.permutation(len(frame))
    train, test = order[len(order) // 3 :], order[: len(order) // 3].copy()
    copied = round(share * len(test))
    test[:copied] = train[:copied]
    return Planted(frame.iloc[train], patients=np.r_[train, test], test=frame.iloc[test])


KINDS = {
    "Copies": (copies, (0.15, 0.3, 0.6, 2)),
    "A patient's column": (patient_column, (0.1, 0.2, 0.4, 0.7)),
    "A patient inside a text": (patient_in_text, (0.1, 0.2, 0.4, 0.7)),
    "Visits without an id": (visits_without_an_id, (0.1, 0.2, 0.4, 0.7)),
    "Gaps filled by class": (filled_by_class, (0.1, 0.2, 0.35, 0.5)),
    "A follow-up time": (follow_up_time, (0.7, 0.8, 0.88, 0.95)),
    "A later decision": (later_decision, (0.7, 0.8, 0.9, 0.97)),
    "Gaps that tell the class": (gaps_by_class, (0.7, 0.8, 0.9, 0.97)),
    "A row number": (row_number, (0.3, 0.5, 0.7, 1)),
    "Random oversampling": (resampled(RandomOverSampler), (0.4, 0.6, 0.8, 1.0)),
    "SMOTE": (resampled(SMOTE), (0.4, 0.6, 0.8, 1.0)),
    "Copies in the test file": (copies_in_test_file, (0.1, 0.2, 0.5, 1)),
}


def shuffled(planted, random):
    order = random.permutation(len(planted.frame))
    planted.frame = planted.frame.iloc[order]
    if planted.patients is not None:
        planted.patients = np.r_[planted.patients[order], planted.patients[len(order) :]]
    return planted


def best_auc(frame, groups=None, test=None):
    """Of a forest and a logistic regression, under 5-fold or on the test frame."""
    both = pd.concat([frame, test], ignore_index=True)
    y = both.pop(TARGET).to_numpy()
    gaps = both.loc[:, both.isna().any()].isna().add_suffix(" is missing")
    X = pd.get_dummies(both, dtype=float)
    X = X.fillna(X.median()).join(gaps).to_numpy(float)
    # Numbered afresh, so that equal partitions get equal folds.
    groups = np.arange(len(X)) if groups is None else pd.factorize(groups)[0]
    if test is None:
        splits = list(StratifiedGroupKFold(5, shuffle=True, random_state=0).split(X, y, groups))
    else:
        tested = np.arange(len(frame), len(X))
        splits = [(np.flatnonzero(~np.isin(groups, groups[tested])), tested)]
    models = (RandomForestClassifier(30, random_state=0), make_pipeline(StandardScaler(), LogisticRegression(C=0.1)))
    return max(
        np.mean([roc_auc_score(y[b], model.fit(X[a], y[a]).predict_proba(X[b])[:, 1]) for a, b in splits])
        for model in models
    )


def lift(planted):
    """The AUC of a naive analysis, less that of an honest one."""
    frame = planted.frame
    if planted.patients is not None:
        features = frame.drop(columns=planted.column or [])
        return best_auc(features, None, planted.test) - best_auc(features, planted.patients, planted.test)
    return best_auc(frame) - best_auc(frame.drop(columns=planted.column) if planted.honest is None else planted.honest)


def outcome(host, frame, kind, strength, is_shuffled, seed):
    """None if the leak cannot be planted here, or would lift AUC too little."""
    random = np.random.default_rng([seed, zlib.crc32(f"{host} {kind} {strength} {is_shuffled}".encode())])
    if (planted := KINDS[kind][0](frame, strength, random)) is None:
        return None
    planted = shuffled(planted, random) if is_shuffled else planted
    if lift(planted) < LIFT:
        return None
    test = {} if planted.test is None else {"test": planted.test}
    dataset, findings = audited(opened(path=planted.frame, target=TARGET, **test, **planted.roles))
    # Only a finding about the planted leak counts, and not one that the clean table has too.
    if planted.column and planted.patients is None:
        about = [each for each in findings if planted.column in each.columns]
        return "missed" if not about else "stopped" if any(each.stops for each in about) else "named"
    if any(each.stops and each.kind in ("repeated_ids", "oversampled", "overlap") for each in findings):
        return "stopped"
    if dataset.table.groups.max() + 1 < len(dataset.table):
        features = planted.frame.drop(columns=planted.column or [])
        truth = (
            best_auc(features, planted.patients, planted.test) if planted.honest is None else best_auc(planted.honest)
        )
        if best_auc(features, dataset.table.groups, planted.test) - truth < LIFT / 2:
            return "neutralised"
    return "missed"
