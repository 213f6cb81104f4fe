edit:
  description: Edit this week's issue.
  expected_output: The finished issue.
