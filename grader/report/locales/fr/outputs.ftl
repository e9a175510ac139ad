### Outputs that have names: a host's several ones, and a program's text and files.

output-stdout = la sortie standard
output-named = `{ $name }`
in-output = dans { $output }, { $message }
first-in-output = la première valeur fausse est { $place }
output-missing = il manque une sortie : { $output }
    .advice = L'exécution s'est terminée sans elle. Vérifiez son nom, et que le code qui la renvoie ou l'écrit est bien atteint.
output-unreadable = { $is_picture ->
    [true] { $output } n'est pas une image lisible ({ COUNT($bytes, "byte") })
   *[false] { $output } fait { COUNT($bytes, "byte") }, ce qui ne forme pas un tableau complet de son type
}
    .advice = Vérifiez les tailles dans l'appel qui écrit le fichier, et que le fichier est bien fermé.
wrong-alpha = { $is_unwritten ->
    [true] les couleurs sont correctes, mais l'alpha de { COUNT($wrong, "pixel") } n'est jamais écrit
   *[false] les couleurs sont correctes, mais l'alpha de { COUNT($wrong, "pixel") } est faux
}
    .advice = L'alpha est le quatrième octet d'un pixel, `.w` dans un `uchar4`, et 255 signifie opaque.

text-number = { $in_line ->
    [1] le nombre à la ligne { PLAIN($line) } de { $output }
   *[other] le { $position ->
        [1] premier
       *[other] { ORDINAL($position) }
    } nombre à la ligne { PLAIN($line) } de { $output }
} { $is_unwritten ->
    [true] provient d'une zone de la mémoire du device où rien n'a été écrit,
   *[false] vaut { $actual }
} et devrait valoir { $expected }{ $wrong ->
    [one] {""}
   *[other] {"\u00A0"}; { $wrong } nombres sont faux au total
}
    .advice = { $is_unwritten ->
        [true] Aucun thread n'a écrit cette valeur. Comparez le nombre de threads lancés, ainsi que la limite de la garde, à la taille de la sortie.
       *[false] Calculez ce nombre à la main, et affichez les valeurs dont il est issu, sur l'hôte comme dans le kernel.
    }
text-words = la ligne { PLAIN($line) } de { $output } est « { $yours } », et devrait être « { $expected } »
text-missing = il manque { COUNT($count, "line") } dans { $output }, à partir de la ligne { PLAIN($line) } : « { $expected } »
text-extra = { $output } a { COUNT($count, "line") } de trop, à partir de la ligne { PLAIN($line) } : « { $yours } »
    .advice = Tout le texte est comparé. Retirez ce que vous affichez pour déboguer, ou faites-le afficher par l'hôte sur `stderr`.
text-legend = - attendu, + obtenu
text-more = … { COUNT($count, "line") } au total
no-arguments = aucun argument
