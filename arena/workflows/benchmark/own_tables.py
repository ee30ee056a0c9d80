from evaluators.reading.own_tables import open_dataset as open_dataset
