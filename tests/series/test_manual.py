import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    "recipe", sorted(ROOT.glob("examples/**/*.py")), ids=lambda path: path.name
)
def test_the_manual_shows_the_very_recipes_that_the_schedulers_run(recipe):
    manual = (ROOT / "docs/scheduled-validation.md").read_text()
    assert f"```python\n{recipe.read_text()}```" in manual
