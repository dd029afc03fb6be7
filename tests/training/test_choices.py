from billsift.extraction.decoding.choices import Choice
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.model.calibration import Calibration
from billsift.training.calibrating import Chosen, fit_choices

# The prior trusts the symbol, but the stated currency is the right one.
CHOICE = Choice([Hypothesis("USD", 0.5), Hypothesis("CAD", 0.5)], [{"symbol": 1.0}, {"stated": 1.0}], {"symbol": 2.0})


def likeliest(cases):
    fitted = fit_choices([Chosen("currency", CHOICE, [False, True])] * cases, Calibration())
    return CHOICE.weighed(fitted.choices.get("currency", {}))[0].value


def test_enough_labelled_invoices_overturn_a_prior():
    assert likeliest(200) == "CAD"


def test_a_few_labelled_invoices_leave_it():
    assert likeliest(5) == "USD"
