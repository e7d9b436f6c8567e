import type { Backend } from '#terraform/states/backends';
import type { RootCode } from '#terraform/states/root-code';
import type { State } from '#terraform/states/state';

/** A root module as the first sweep will find it. */
export interface Root {
  path: string;
  /** One for each listed workspace. */
  states: [State, ...State[]];
  code: RootCode;
  backend: Backend | undefined;
}
