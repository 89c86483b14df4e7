"""The parts of rewardkit.harbor. None of them imports Harbor."""
