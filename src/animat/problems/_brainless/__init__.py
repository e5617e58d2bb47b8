"""Problems in which a genome is scored for itself."""
