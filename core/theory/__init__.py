"""The paper's proof, computed along one run: the identity, the lemma, and the cases at the theorem's edge."""
