### What a report says around its findings.

checker-cpu-device = les vérificateurs du device CPU
checkers-silent = { $checker_count ->
    [0] aucun vérificateur n'a pu s'exécuter
   *[other] rien n'a été trouvé par { $checkers }
}
conclusion-pass = { $has_budget ->
    [true] Réussite : le résultat est correct et le budget respecté sur { COUNT($cases, "case") }, et { checkers-silent }.
   *[false] Réussite : le résultat est correct sur { COUNT($cases, "case") }, et { checkers-silent }.
}
conclusion-clean-program = Aucun constat : le programme s'est exécuté jusqu'au bout, et { checkers-silent }. Sa sortie n'a été comparée à rien : elle peut donc quand même être fausse.
conclusion-no-stage = Cela ne correspond à aucune étape de l'exercice : c'est donc peut-être une erreur que vous avez introduite vous-même. Voici ce qui a été observé :
conclusion-shortcut = Une sortie correcte ne suffit pas : cet exercice précise aussi comment les threads doivent se répartir le travail.
conclusion-findings = { COUNT($findings, "finding") } :
remarks = { $count ->
    [1] Une remarque, sur ce qui est permis mais probablement involontaire :
   *[other] { $count } remarques, sur ce qui est permis mais probablement involontaire :
}

stage-reached = { $id } : étape { $number } sur { $of }
hint = Piste { $number } sur { $of } : { $text }
hint-is-about-last = La piste porte sur le dernier de ces constats. Ce qui le précède est une autre erreur ; corrigez-la d'abord.
kind-on-case = { $kind }, sur le cas { $case } ({ $setting })
across-cases = Sur l'ensemble des cas, { $clue }.
hidden-findings = { $count ->
    [one] { $count } autre constat dans --json et --html.
   *[other] { $count } autres constats dans --json et --html.
}
shown-case = Le cas { $case } :
printed = { $is_cut ->
    [true] Voici le début de ce que votre code a affiché (`grader run` montre tout) :
   *[false] Votre code a affiché :
}
offer-hint = Pour en savoir plus : grader hint { $exercise }
offer-search = Trouver la ligne : grader hint { $exercise }
offer-explain = Voir quel thread a fait quoi : grader explain { $exercise }
offer-debug = Exécuter pas à pas : grader debug { $exercise }
offer-bench = Chronométrer : grader bench { $exercise }
saved-output = Votre sortie : { $path }
saved-difference = La différence : { $path }
note = À noter : { $note }.

## Pictures.

label-yours = obtenu
label-expected = attendu
label-difference = différence
label-unwritten = jamais écrit
zoom = zoom sur x { PLAIN($left) }–{ PLAIN($right) }, y { PLAIN($top) }–{ PLAIN($bottom) }
legend-wrong = { $in_colour ->
    [true] du rouge au jaune : faux
   *[false] # faux
}
legend-unwritten = { $in_colour ->
    [true] magenta : jamais écrit
   *[false] ? jamais écrit
}

## Memory traffic.

traffic-title = { $has_case ->
    [true] Trafic sur le cas { $case }, avec les secteurs et les conflits par requête
   *[false] Trafic, avec les secteurs et les conflits par requête
}
traffic-heading = { $is_cut ->
    [true] { traffic-title } (lignes les plus actives ; --json les donne toutes) :
   *[false] { traffic-title } :
}
column-line = ligne
column-requests = requêtes
column-sectors = secteurs
column-conflicts = conflits
column-per-output = par sortie
column-accesses = accès

## Plots.

axis-time = millisecondes ; plus c'est court, mieux c'est
axis-size = taille d'une copie
axis-rate = Go/s

## The HTML page.

page-explanation = Voir quel thread a fait quoi
page-on-case = sur le cas
page-unwritten = non écrit
page-hint = Étape { $number } sur { $of }, piste { $hint_number } sur { $hints } :
page-printed = Ce que votre code a affiché
page-cases = Cas
page-correct = correct à { PERCENT($share) }
page-expected-picture = L'image attendue
page-your-picture = Votre image
page-slider = Part visible de votre image
page-difference-picture = Là où les deux diffèrent
page-legend = Du rouge au jaune : faux, avec un écart croissant. Magenta : jamais écrit.
page-zoom = Zoom : cliquez sur une image, ou utilisez ici les touches fléchées. Un pixel faux montre votre valeur au-dessus de la valeur attendue.
page-index = indice
page-case-skipped = Il n'a pas été nécessaire d'exécuter ce cas.
page-no-picture = Il n'y a pas d'image à comparer.
