/** Which IP addresses a call that goes out may connect to. */
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** A cluster without IPv4 reaches an IPv4 address as the last four bytes of one of these. */
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** It looks public, and is the host's own agent on every machine in Azure. */
const AZURE_HOST = '168.63.129.16';

/** The entries of the `outboundAllow` setting. */
export function rangesIn(setting: string | undefined): string[] {
  return setting?.split(',').map((range) => range.trim()) ?? [];
}

export function isRangeList(setting: string): boolean {
  // ipaddr.js alone would read `10.1/16` as 10.0.0.1/16.
  return rangesIn(setting).every((range) => ipaddr.isValidCIDR(range) && isIP(range.replace(/\/.*/, '')) !== 0);
}

/** Whether an address is public, or lies in one of the CIDR ranges that the operator allows. */
export function mayConnect(address: string, allowed: string[]): boolean {
  if (!ipaddr.isValid(address)) return false;
  const target = unwrap(ipaddr.process(address));
  return isPublic(target) || allowed.some((range) => isIn(target, ipaddr.parseCIDR(range)));
}

function unwrap(address: Address): Address {
  return isIn(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? address.toString() !== AZURE_HOST : isIn(address, GLOBAL_IPV6);
}

function isIn(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}
