#!/bin/sh
# For Harbor's default verifier; RewardkitVerifier does not run this file.
# It needs a Linux rewardkit binary beside it, which Harbor uploads with the tests.
chmod +x /tests/rewardkit
/tests/rewardkit run /tests --deadline 110s && exit

# Harbor ignores the exit status, and would take any reward that it finds.
rm -f /logs/verifier/reward.json /logs/verifier/reward.txt
exit 1
