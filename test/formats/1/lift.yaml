format: 1
title: Courier
transitions: transitions.csv
policy: policy.csv
