import { runAction } from '#core/action';
import { run } from '#jobs/kustomize-diff/run';
import { spec } from '#jobs/kustomize-diff/spec';

await runAction(spec, run);
