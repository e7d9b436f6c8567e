import { fail, input, setOutput, variable } from './step.ts';

for (const name of ['app-id', 'private-key']) if (!input(name)) fail(`Input required and not supplied: ${name}`);

const token = variable('STAND_IN_APP_TOKEN');
console.log(`::add-mask::${token}`);
setOutput('token', token);
setOutput('app-slug', 'steadystate');
