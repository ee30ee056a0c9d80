from evaluators.reading.hub import dataset_named as dataset_named
