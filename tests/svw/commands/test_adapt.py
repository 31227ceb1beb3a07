def test_train_prints_largest_weight_changes_of_adaptation(svw, project):
    project.write({"rejected.txt": "We leverage a queue.\nTeams leverage tools.\nYou can leverage the cache.\n"})
    table = svw("train --base-model docs spoken=rejected.txt -o house.svw").out.partition("Towards\n")[2]
    ngram, weight, label = table.splitlines()[0].split()
    assert (ngram, label) == ("leverage", "spoken")
    assert float(weight) > 0
