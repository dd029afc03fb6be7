from reading.specimens import invoice, pdf, zipped

from billsift.batch import allowance, worker
from billsift.batch.job import Job
from billsift.batch.sources import Source
from billsift.options import Options
from billsift.reading import progress


def test_the_time_out_grows_with_each_document_that_is_reached(monkeypatch):
    allowed = []
    monkeypatch.setattr(worker, "allow", lambda seconds, pages: allowed.append(seconds))
    monkeypatch.setattr(progress, "listener", None)
    Job(Options()).run(Source("a.zip", data=zipped({"a.pdf": pdf(*[invoice] * 4), "b.pdf": pdf(*[invoice] * 3)})))
    assert [seconds // allowance.SECONDS_A_PAGE for seconds in allowed] == [1, 1, 4, 1, 3]
