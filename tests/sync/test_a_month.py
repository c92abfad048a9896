from sync.month import Month


def test_two_homes_and_a_bare_repository_converge_after_thirty_days(home):
    month = Month(home, seed=1, active=0.35, online=0.4).live(days=30)
    assert month.check() == month.reads
