### bench, bandwidth and devices.

## Saved figures

figures-csv = Les mesures : { $path }
figures-plot = Le graphique : { $path }

## bench

bench-of-a-program = { $exercise } est un programme complet, et seuls les kernels d'un hôte sont chronométrés ; compilez-le avec nvcc -O3, et chronométrez-le avec nsys ou ncu
bench-reference = la référence
bench-reference-fails = la référence échoue sur { $bench } ({ $finding }) ; restaurez-la
bench-progress = Chronométrage : { $bench }, { $number } sur { $of }
bench-too-large = tous les benchmarks de l'exercice { $exercise } sont trop gros pour le device CPU ; lancez cette commande sur un GPU
bench-with-copies = kernel avec ses copies
bench-kernel-alone = kernel seul
bench-only-right-code = Seul un code juste est chronométré.
bench-column-cpu = CPU ms
bench-column-kernel = kernel ms
bench-column-speed-up = accél.
bench-column-with-copies = avec copies ms
bench-column-rate = Go/s
bench-column-share = d'une copie
bench-method = Médianes, après une mise en chauffe. CPU désigne la référence sur { COUNT($cores, "core") }. Une copie sur le device atteint { FIGURE($rate) } Go/s.

## bandwidth

bandwidth-to-device = hôte vers device
bandwidth-to-host = device vers hôte
bandwidth-on-device = sur le device
bandwidth-pinned = verrouillée
bandwidth-pageable = paginable
bandwidth-both-ways = lu + écrit
bandwidth-title = Bande passante · { $device }
bandwidth-heading = { $device } · Go/s, chaque valeur étant la médiane de { $runs } copies

## devices

devices-megahertz = { FIGURE($clock) } MHz
devices-capability = Capacité de calcul
devices-multiprocessors = Multiprocesseurs
devices-cores = Cœurs
devices-cores-value = { $cores }, soit { $per_multiprocessor } par multiprocesseur
devices-clock = Fréquence
devices-memory = Mémoire
devices-memory-clock = Fréquence de la mémoire
devices-bus = Bus mémoire
devices-bus-value = { $bits } bits
devices-peak = Bande passante de crête
devices-peak-value = { FIGURE($rate) } Go/s
devices-l2 = Cache L2
devices-shared = Mémoire partagée
devices-shared-value = { $per_block } par bloc ({ $on_request } sur demande), { $per_multiprocessor } par multiprocesseur
devices-registers = Registres
devices-registers-value = { $per_block } par bloc
devices-threads = Threads
devices-threads-value = { $per_warp } par warp, { $per_block } par bloc, { $per_multiprocessor } par multiprocesseur
devices-blocks = Blocs
devices-blocks-value = { $per_multiprocessor } par multiprocesseur
devices-block-limits = Limites d'un bloc
devices-grid-limits = Limites d'une grille
