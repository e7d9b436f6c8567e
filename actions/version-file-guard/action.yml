# Made by `npm run generate` from the job's spec.ts.
name: steadystate version-file-guard
description: Fails when more than versions change in a Terraform file that has no code owner.
inputs:
  base:
    description: The branch or commit to compare with. By default the pull request's. With neither, it audits the tree.
  head:
    description: The commit to judge. By default the pull request's, or else the work tree.
  files:
    description: Globs for Terraform files to guard even if they have an owner.
  working-directory:
    description: A directory in the repository. State ids and printed paths stay relative to the repository's root.
    default: '.'
  github-token:
    description: The token for calls to GitHub, and for fetching what a shallow checkout lacks.
    default: ${{ github.token }}
  dry-run:
    description: Show the decision and change nothing.
    default: 'false'
  tool:
    description: '`terraform` or `tofu`, for states whose `tool` the config does not set.'
    default: terraform
outputs:
  violations:
    description: A JSON list of `{file, line, message}`.
runs:
  using: node24
  main: ../../dist/version-file-guard/index.js
