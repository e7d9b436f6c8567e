import { runAction } from '#core/action';
import { run } from '#jobs/eks/run';
import { spec } from '#jobs/eks/spec';

await runAction(spec, run);
