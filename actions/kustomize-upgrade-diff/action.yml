# Made by `npm run generate` from the job's spec.ts.
name: steadystate kustomize-upgrade-diff
description: Shows that a new kustomize renders the same manifests, and pins Argo CD Applications to it.
inputs:
  old:
    description: The command that builds today, such as `kubectl kustomize`. The directory is appended. No shell.
    required: true
  new:
    description: The command to upgrade to, such as `kustomize build --enable-helm`.
    required: true
  paths:
    description: Kustomizations, folders to search, or globs. By default, all that nothing else includes.
  applications:
    description: Files, folders or globs of Argo CD Applications, whose sources are compared in place of `paths`.
  revisions:
    description: More values of `targetRevision` that the checkout stands for.
  set-version:
    description: Write this `kustomize.version` into each source of `applications` whose verdict is `same`.
  output:
    description: A folder in which to keep both raw renderings and their logs. They hold Secrets.
  parallelism:
    description: Builds at a time. By default one per core, or one in all with `--enable-helm`.
  timeout:
    description: How long one build may take, such as `90s` or `10m`. `0` sets no limit.
    default: 5m
  authors:
    description: The logins whose pull requests `set-version` commits to. Any pull request is compared.
    default: renovate[bot]
  repository:
    description: The repository, as `owner/name`. By default the event's.
  pull-request:
    description: The pull request's number. By default the event's.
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
  verdict:
    description: '`error` if any build failed, or else `different` if any renderings differ, or else `same`.'
  different:
    description: The kustomizations whose renderings differ, as a JSON list.
  errors:
    description: The kustomizations that could not be compared, as a JSON list.
  unpinned:
    description: The names of the Applications that use kustomize with no `kustomize.version`, as a JSON list.
  commit-sha:
    description: The commit that `set-version` made, if it made one.
runs:
  using: node24
  main: ../../dist/kustomize-upgrade-diff/index.js
