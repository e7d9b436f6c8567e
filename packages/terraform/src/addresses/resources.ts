const STEP = /([^.[\]]+)(\[(?:\d+|"(?:[^"\\]|\\.)*")\])?/g;

interface Step {
  name: string;
  /** With its brackets, or empty. */
  key: string;
}

function stepsOf(address: string): Step[] {
  return [...address.matchAll(STEP)].map(([, name = '', key = '']) => ({ name, key }));
}

function join(steps: readonly Step[]): string {
  return steps.map(({ name, key }) => name + key).join('.');
}

/** The type of a managed resource, at any depth. */
export function typeOf(address: string): string | undefined {
  const names = stepsOf(address).map(({ name }) => name);
  const own = names.slice(names.findIndex((name, index) => index % 2 === 0 && name !== 'module'));
  return own.length === 2 && own[0] !== 'output' ? own[0] : undefined;
}

/** The address, its resource and each module around it: with and without its own key, and those on the way. */
export function enclosingAddresses(address: string): string[] {
  return stepsOf(address).flatMap(({ name, key }, index, steps) => {
    if (index % 2 === 0 && index < steps.length - 1) return [];
    const keyed = join([...steps.slice(0, index), { name, key: '' }]);
    return [keyed, withoutInstanceKeys(keyed)].flatMap((way) => [way, way + key]);
  });
}

/** The calls that an address lies within, outermost first and without keys. */
export function callsAround(address: string): string[] {
  const [modules = ''] = /^(module\.[^.]+\.)*/.exec(withoutInstanceKeys(address)) ?? [];
  return [...modules.matchAll(/module\.[^.]+/g)].map(({ 0: call, index }) => modules.slice(0, index) + call);
}

/** The same instance of a resource with another name. */
export function withNameSuffix(address: string, suffix: string): string {
  const steps = stepsOf(address);
  return join(steps.map((step, index) => (index === steps.length - 1 ? { ...step, name: step.name + suffix } : step)));
}

export interface PlaceInCall {
  /** Such as `module.eks["blue"]`. */
  instance: string;
  relative: string;
}

/** Where an address lies within a call, which is named without keys. The empty call is the root module. */
export function placeInCall(call: string, address: string): PlaceInCall | undefined {
  const steps = stepsOf(address);
  const depth = stepsOf(call).length;
  const instance = join(steps.slice(0, depth));
  return withoutInstanceKeys(instance) === call ? { instance, relative: join(steps.slice(depth)) } : undefined;
}

export function within(instance: string, relative: string): string {
  return instance ? `${instance}.${relative}` : relative;
}

/** The key of each call on the way to a module instance, as HCL. */
export function keysOnTheWay(instance: string): (string | undefined)[] {
  return stepsOf(instance)
    .filter((_, index) => index % 2 === 1)
    .map(({ key }) => key.slice(1, -1) || undefined);
}

/** Text as it stands between the quotes of an HCL string, and so of an instance key. */
export function escapeHcl(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/([$%])\{/g, '$1$1{');
}

/** `module.a["x"].aws_vpc.b[0]` becomes `module.a.aws_vpc.b`. */
export function withoutInstanceKeys(address: string): string {
  return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, '');
}
