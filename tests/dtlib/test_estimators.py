"""The estimators behave as scikit-learn expects."""

import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from dtlib import datasets
from dtlib.estimators import TreeClassifier, TreeRegressor


@pytest.mark.parametrize(
    "model", [TreeClassifier(), TreeClassifier("c45"), TreeRegressor()], ids=repr
)
def test_scikit_learns_own_checks_pass(model):
    statuses = [result["status"] for result in check_estimator(model, on_skip=None)]
    assert statuses.count("passed") > 45


@pytest.mark.parametrize(
    ("model", "target"), [(TreeClassifier(), "species"), (TreeRegressor(), "body_mass_g")]
)
def test_grid_search_takes_text_and_gaps(model, target):
    table = datasets.penguins().dropna(subset=target).sample(frac=1, random_state=0)
    search = GridSearchCV(model, {"method": ["c45", "cart"], "max_depth": [1, 3]}, cv=3)
    search.fit(table.drop(columns=target), table[target])
    assert search.best_params_["max_depth"] == 3
    assert search.best_score_ > 0.75


def test_numbers_beside_text_in_a_list_of_rows_stay_numbers():
    model = TreeClassifier().fit([["a", 1.5], ["a", 2], ["a", 10]], ["low", "low", "high"])
    assert list(model.predict([["a", 5], ["a", 7]])) == ["low", "high"]


def test_an_ensemble_gives_each_random_tree_its_own_seed():
    table = datasets.penguins().dropna()
    model = BaggingClassifier(TreeClassifier("random"), 5, bootstrap=False, random_state=0)
    model.fit(table.select_dtypes("number"), table["species"])
    assert len({str(member.tree_) for member in model.estimators_}) == 5


def test_the_fitted_tree_knows_its_target_by_name():
    table = datasets.play_tennis()
    x, y = table.drop(columns="Play"), table["Play"]
    assert TreeClassifier("id3").fit(x, y).tree_.prune_reduced_error(table).n_leaves == 5
    assert TreeClassifier("id3").fit(x, y.rename("Outlook")).score(x, y) == 1


def test_a_classifier_refuses_the_regression_criterion():
    with pytest.raises(ValueError, match="TreeRegressor"):
        TreeClassifier(criterion="variance").fit([[0], [1]], [0, 1])
