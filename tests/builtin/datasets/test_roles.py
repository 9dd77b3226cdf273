"""The target, ids, side columns and the messages about them."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from foldgap import Problem
from foldgap_builtin.components.file import file


def labelled(labels, **parameters):
    return file(path=pd.DataFrame({"x": range(len(labels)), "y": labels}), target="y", **parameters).table


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [
        ("1", "0", None),
        (1.0, 0.0, None),
        (True, False, None),
        ("YES", "no", None),
        ("TRUE", "FALSE", True),
        ("yes", "no", True),
        (0, 1, False),
        (1, 2, 1),
        ("2.0", "1.0", 2),
        (2, 1, "2"),
        ("ill", "well", " ILL"),
        ("well", "ill", "well"),
        ("'1'", "'-1'", 1),
        ("NA", "some", "NA"),
    ],
)
def test_any_coding_of_two_labels_gives_the_same_classes(yes, no, positive):
    table = labelled([yes, no, no, yes], positive=positive)
    assert (table.y.tolist(), table.positive) == ([1, 0, 0, 1], 1)


def test_more_classes_come_in_order_of_appearance():
    table = labelled(["None", "severe", "mild", "Severe", "severe"])
    assert (table.classes, table.y.tolist(), table.positive) == (("None", "severe", "mild"), [0, 1, 2, 1, 1], None)


@pytest.mark.parametrize(
    ("labels", "positive", "parameter", "message"),
    [
        ([1, 2], None, "positive", 'positive = "1" or positive = "2"'),
        (["ill", "well"], "wel", "positive", r'"ill" x 1, "well" x 1.*did you mean "well"'),
        (["ill", "well"], 7, "positive", 'choose from "ill", "well"'),
        (["ill", "well", "ill", "wel", "well"], "ill", "positive", r'has 3: .*row 4\).*\["wel"\]'),
        (["ill", "ILL"], "ill", "target", "two classes are needed"),
        ([each / 7 for each in range(50)], None, "target", "not a measurement"),
    ],
)
def test_labels_that_cannot_be_used(labels, positive, parameter, message):
    with pytest.raises(Problem, match=message) as caught:
        labelled(labels, positive=positive)
    assert caught.value.parameter == parameter


def test_a_mistyped_target_is_answered_from_the_header_under_a_title(clinic):
    problem = clinic.refusal("Our cohort, 2024\n" + clinic.text(separator=";"), target="outcom")
    assert (problem.parameter, str(problem)) == ("target", 'clinic.csv has no column "outcom"; did you mean "outcome"?')


def test_all_mistakes_are_reported_at_once(clinic):
    clinic.rows[1][0] = clinic.rows[2][1] = "oops"
    problems = clinic.refusal(positive="relaps", drop=["grad"], id="therapie").problems
    assert [problem.split(":")[0] for problem in problems] == [
        "id",
        "drop",
        "positive",
        'clinic.csv, row 3, column "age"',
        'clinic.csv, row 4, column "size"',
    ]


@pytest.mark.parametrize(
    "roles",
    [{"id": "outcome"}, {"drop": ["Outcome"]}, {"drop": ["age"], "keep": ["AGE"]}, {"id": "age", "keep": ["age"]}],
)
def test_a_column_cannot_have_opposite_roles(clinic, roles):
    assert "is named by both" in str(clinic.refusal(**roles))


def test_two_columns_with_the_name_of_the_target(clinic):
    text = "x,x,outcome,outcome\n1,2,well,a\n3,4,relapse,b\n"
    assert 'drop = ["outcome (2)"]' in str(clinic.refusal(text))
    assert [column.name for column in clinic.load(text, drop=["outcome (2)"]).table.columns] == ["x", "x (2)"]


def test_roles_keep_columns_out_of_the_features(clinic):
    text = (
        "Patient,hospital,year,note,void,age,outcome\n"
        "007,North,2001,a,,50,well\nP-2,South,2003,b,,60,relapse\n"
        "7.0,north ,2002,c,,70,well\np-2,South,2004,d,,80,well\n"
        ",South,2004,e,,1,well\n8,,2004,f,,2,well\n9,South,NA,g,,3,well\n"
    )
    dataset = clinic.load(
        text, id="patient", site="hospital", time="year", drop=["Note"], keep=["AGE"], accept=["oversampled"]
    )
    assert dataset.table.X.tolist() == [[50], [60], [70], [80]]
    assert dataset.table.groups.tolist() == [0, 1, 0, 1]
    assert {name: each.tolist() for name, each in dataset.table.side.items()} == {
        "site": [0, 1, 0, 1],
        "time": [2001, 2003, 2002, 2004],
    }
    assert list(dataset.left_out) == ["Patient", "hospital", "year", "note", "void"]
    assert dataset.dropped == {"no id": 1, "no site": 1, "no time": 1}
    assert (dataset.id_column, dataset.kept, dataset.accepted) == ("Patient", ("age",), ("oversampled",))


def test_a_dropped_column_stays_visible_to_the_audit(one_column):
    first, second, third, fourth = one_column(["P-1", "P-2", "p-1", "NA"], drop=["x"]).set_aside["x"]
    assert first == third != second and pd.isna(fourth)


def test_the_credit_goes_with_the_data(clinic):
    assert clinic.load(credit="Our registry, CC BY 4.0").credit == "Our registry, CC BY 4.0"


def test_long_ids_are_not_rounded_into_one(one_column):
    assert one_column([10**18 + row for row in range(100)], id="x").table.groups.max() == 99


def test_an_external_test_file_is_typed_with_the_first(clinic):
    theirs = [[name.upper() for name in clinic.header], *clinic.rows[40:], ["1", "1", "1", "low", "NA", ""]]
    test = clinic.save(clinic.text([row[::-1] for row in theirs], ";"), "theirs.csv")
    dataset = clinic.load([clinic.header, *clinic.rows[:40]], test=test)
    clinic.assert_same(dataset)
    assert dataset.table.side["external"].tolist() == [0] * 40 + [1] * 20
    assert (dataset.dropped, dataset.source_rows.tolist()) == ({"no label": 1}, list(range(60)))


def test_problems_in_the_test_file_name_that_file(clinic):
    test = clinic.save("age,size,platelets,grade,outcome\nold,1,1,low,well\n", "theirs.csv")
    assert 'theirs.csv has no column "therapy"' in str(clinic.refusal(test=test))
    assert 'theirs.csv, row 2, column "age": "old"' in str(clinic.refusal(test=test, drop=["therapy"]))


CELLS = [
    "",
    "?",
    "NA",
    "1",
    "0",
    "1,234",
    "2.5",
    "x",
    "Total",
    "outcome",
    "1/2/2024",
    '"',
    "5%",
    "well",
    "relapse",
    "\0",
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(CELLS), min_size=2, max_size=2), st.sampled_from(CELLS[-3:-1] * 9 + CELLS)),
        max_size=8,
    ),
    st.sampled_from(
        [{}, {"id": "a"}, {"time": "a"}, {"site": "a"}, {"keep": ["a"]}, {"numeric": ["a"]}, {"nominal": ["a"]}]
    ),
)
def test_any_file_gives_a_sound_table_or_a_message(clinic, rows, roles):
    try:
        dataset = clinic.load("a;b;outcome\n" + "\n".join(";".join([*cells, label]) for cells, label in rows), **roles)
    except Problem as problem:
        assert problem.problems
    else:
        assert dataset.table.X.shape == (len(dataset.source_rows), len(dataset.table.columns))
        assert dataset.table.class_counts.all() and dataset.rows_read <= len(rows)
