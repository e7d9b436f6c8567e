import type { ShownValue } from '#terraform/plan/report';
import type { Judgement } from '#terraform/plan/verdict';

/** A file's whole text, as the work tree has it and as it was proven. */
export interface ProvenEdit {
  file: string;
  before: string;
  after: string;
}

/** What `fixStates` found for one state. Only `edits` and `values` hold values. */
export interface StateFix {
  state: string;
  /** A state whose plan fails is `unfixed`, with nothing `left`: see `judgement.error`. */
  result: 'clean' | 'fixed' | 'partial' | 'unfixed';
  /** What the plan still changes with the edits, apart from what `ignoreDrift` covers. */
  left: { address: string; why: string }[];
  /** What the edits settle. `values` is there only with `showValues`, and is fit to publish. */
  fixed: { address: string; attributes: string[]; values?: ShownValue[] }[];
  /** Of the plan before any edit. */
  judgement: Judgement;
  /** No two states edit one file. */
  edits: ProvenEdit[];
}
