"""Item response models by marginal maximum likelihood: graded response, and Rasch with partial credit."""
