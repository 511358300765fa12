/** One stack, on which each part of Remold can be the release's (`old`) or this checkout's (`new`). */
import assert from 'node:assert/strict';
import { readStack } from '../../cli/stack/home.ts';
import { applyManifests } from '../../cli/stack/manifests.ts';
import { urlOf } from '../../cli/stack/ports.ts';
import { halt, pidOf, run } from '../../cli/stack/programs.ts';
import { answers } from '../../cli/stack/servers/probes.ts';
import { getJson } from '../support/classes.ts';
import { freePorts } from '../support/ports.ts';
import { until } from '../support/until.ts';
import { load, ROOT } from './release.ts';
import { startService } from './service.ts';

const DRAIN_MS = 35_000;
/** For each program: the setting of the port that its Service leads to, of its other port, and of that with the probes. */
const PORTS = { api: ['port', 'adminPort', 'port'], controller: ['gatewayPort', 'metricsPort', 'metricsPort'] };

export class Installation {
  /** By a name such as `api-old`. */
  #replicas = new Map();
  #workers;

  /** The release starts the servers and installs its resource definitions. No part of Remold runs yet. */
  static async start(release) {
    const { startStack } = await load(release, 'test/support/stack.ts');
    const services = { api: await startService(), controller: await startService() };
    return new Installation(await startStack(undefined, { serversOnly: true }), services, { old: release, new: ROOT });
  }

  constructor(stack, services, roots) {
    Object.assign(this, { stack, services, roots, layout: readStack(stack.home) });
  }

  /** What a client needs. The admin port is that of the oldest replica. */
  get access() {
    const { adminPort } = [...this.#replicas.values()].find(({ program }) => program === 'api');
    const { adminToken } = this.stack;
    return { url: `${this.services.api.url}/v1`, adminUrl: `${urlOf(adminPort)}/graphql`, adminToken };
  }

  /** As in a rolling update, the replicas that are wanted are ready before the others stop. */
  async become({ api, controller, workers }) {
    const wanted = Object.entries({ api, controller }).flatMap(([program, versions]) =>
      versions.map((version) => ({ name: `${program}-${version}`, program, version })),
    );
    await this.#applyRules([...api, ...controller, workers].includes('new') ? 'new' : 'old');
    await Promise.all(wanted.filter(({ name }) => !this.#replicas.has(name)).map((replica) => this.#start(replica)));
    const unwanted = [...this.#replicas.values()].filter(({ name }) => !wanted.some((other) => other.name === name));
    await Promise.all(unwanted.map((replica) => this.#stop(replica)));
    if (workers !== this.#workers) await this.#useWorkers(workers);
  }

  /** The supervisor would hide a crash by starting the replica again. */
  checkAlive() {
    for (const { name, pid } of this.#replicas.values())
      assert.equal(pidOf(this.stack.home, name), pid, `${name} ended:\n${this.stack.log(name).slice(-4000)}`);
  }

  async #start({ name, program, version }) {
    const [served, other, probed] = PORTS[program];
    const [port, otherPort] = await freePorts(2);
    const ports = { [served]: port, [other]: otherPort };
    const { serviceProgram } = await load(this.roots[version], 'cli/stack/servers/services.ts');
    const settings = { ...ports, gatewayUrl: this.services.controller.url };
    const server = { name, isReady: () => answers(ports[probed], '/readyz') };
    await run(this.layout, server, serviceProgram(this.layout, program, settings));
    this.#replicas.set(name, { name, program, ...ports, served: port, pid: pidOf(this.stack.home, name) });
    this.services[program].ports.add(port);
  }

  async #stop(replica) {
    this.services[replica.program].ports.delete(replica.served);
    this.#replicas.delete(replica.name);
    await halt(this.stack.home, replica.name, DRAIN_MS);
  }

  /** RBAC rules and resource definitions. A rollback leaves the definitions as they are. */
  async #applyRules(version) {
    const left = version === 'old' ? ['ConverterClass', 'CustomResourceDefinition'] : ['ConverterClass'];
    await this.#apply(version, ({ kind }) => !left.includes(kind));
  }

  /** A local pod runs `remold-worker` whatever its image. The new image name makes the controller replace standbys. */
  async #useWorkers(version) {
    const { writeShims } = await load(this.roots[version], 'cli/stack/shell.ts');
    writeShims(this.layout);
    const classes = await this.#apply(version, ({ kind }) => kind === 'ConverterClass');
    // Helm deletes what the chart of that version lacks.
    const others = classes.map(({ metadata }) => `metadata.name!=${metadata.name}`).join(',');
    await this.stack.kubectl('delete', 'converterclasses', `--field-selector=${others}`);
    await until(async () => {
      const { items } = await getJson(this.stack, 'converterclasses');
      return items.every(
        ({ metadata, spec, status }) => spec.image === version && status.observedGeneration === metadata.generation,
      );
    });
    this.#workers = version;
  }

  async #apply(version, isWanted) {
    const { renderManifests } = await load(this.roots[version], 'cli/stack/manifests.ts');
    const manifests = await renderManifests(this.layout, { all: { image: version, standby: 1 } });
    const wanted = manifests.filter(isWanted);
    await applyManifests(this.layout, wanted);
    return wanted;
  }
}
