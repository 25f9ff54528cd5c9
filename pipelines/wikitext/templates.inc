// The built-in rules for templates, in the form that docs/languages.md describes.
R"rules(
# Signs
! = |
= = &#61;
' = &#39;
's = &#39;s
·, •, dot, bull, middot = &#32;·&#32;
mdash, em dash, -- = —
ndash, en dash = –
snd, spnd, sndash, spaced ndash, spaced en dash = &#32;–&#32;
nbsp, spaces, space, sp, thinsp = &#32;
nbhyph = -

# Style
abbr, abbrlink, tooltip, big, large, em, strong, small, smaller, midsize, nobr, nobreak, nowrap, nobold, noitalic = $1
sc, smallcaps, small caps, sc2, u, underline, sup, sub, var, mvar, code, kbd, samp, mono, key, keypress = $1
angbr, angle bracket, vr, vanchor, visible anchor, not a typo, proper name, as written, center, centre = $1
sic, typo = $1$2 || $1
color, colour, font color, resize, legend = ${last}
citation needed span, cn span, clarify span = ${text} || $1

# Other languages
lang, langx, rtl-lang, wikt-lang, script = ${text} || $2
lang-* = ${text} || $1
transl, transliteration, tlit = ${last}
nihongo, nihongo2, nihongo3, nihongo krt = $1 ($2, $3) || $1 ($2) || $1 || $3 ($2) || $2
zh, lang-zh = ${c} || ${s} || ${t} || ${p} || $1
lit, lit., literal translation, literally, gloss, translation = $1

# Quotations
quote, blockquote, cquote, quotation, quote box, rquote, poem quote, poemquote = ${text} || ${quote} || $1

# Links and names
w, wp, wikipedia, wikt, linktext = $2 || $1
ill, interlanguage link, interlanguage link multi, illm = [[$1|${lt}]] || [[$1]]
sortname = $1 $2
flag, flagcountry, flagu = ${name} || $1
ship = $1 $2
hms = HMS $1
hmas = HMAS $1
hmcs = HMCS $1
hmnzs = HMNZS $1
uss = USS $1
usns = USNS $1
uscgc = USCGC $1
sms = SMS $1
ss = SS $1
rms = RMS $1
mv = MV $1
ms = MS $1
sclass, sclass2 = $1-class $2
gs = German submarine $1
stn, station, rws, stnlnk = $1
bibleverse, bibleref = $1 $2
section link, slink = $1 $2 || $2

# Numbers and units
formatnum, nts, num, number table sorting, ordinal, railgauge, track gauge = $1
convert, cvt = ${quantity}
val = $1 ${u} || $1 ${ul} || $1
frac, sfrac, fraction = $1 $2/$3 || $1/$2 || 1/$1
us$, usd = US&#36;$1
gbp = £$1
euro, eur, € = €$1

# Dates
birth date, birth date and age, bda, dob, death date, death date and age, dda, start date, start date and age, end date, film date, dts, date table sorting = $3 ${month 2} $1 || ${month 2} $1 || $1
birth year, birth year and age, death year, death year and age, birth-date, death-date, date = $1
as of = ${alt} || as of $3 ${month 2} $1 || as of ${month 2} $1 || as of $1
circa, c., ca = c. $1 || c.
floruit, fl, fl. = fl. $1 || fl.
reign, r. = r. $1–$2 || r. $1
oldstyledate = $1 $2

[de]
ens, frs, las, its, ess, rus, els, grcs, ars, jas, pls, css, nls, pts, svs, hes, trs, des = $1
zitat, zitat-en, " = ${Text} || $1
kapitälchen, polytonisch, höhe, zahl = $1
person = $1 $2 || $1
bruch = $1 $2/$3 || $1/$2 || 1/$1
datum = $1. ${month 2} $3 || $1
formatdate, datumzelle = $1
sortkey = $2 || $1
sortkeyname = $1 $2
schiff = $1 $2 || $2

[fr]
date, date-, date de naissance, date de décès, date sport = $1 ${month 2} $3 || ${month 2} $3 || $1 ${month 2} || $1 || $3
unité, unité/2, nombre, nb, dunité, heure, heures, euro = ${all}
conversion = ${quantity}
langue = ${texte} || ${last}
citation, citation bloc, petites capitales, pc, abréviation, abréviation discrète, incise, référence nécessaire, refnec, référence souhaitée, refsou, anglais, latin = $1
citation étrangère = ${last}
japonais = $1 ($2, $3) || $1 ($2) || $1 || $2
lien = [[${fr}|${texte}]] || [[${fr}]] || [[$1|${texte}]] || [[$1]] || ${texte} || ${trad}
s, s-, -s, -s-, siècle = $1e siècle
s2, s2-, -s2, -s2- = $1e et $3e siècles || $1e et $2e siècles
sp, sp-, -sp, -sp- = $1e $2 $3e siècle
s mini, s mini- = $1e
souverain, souverain2, souverain3, noble, noble- = $1
e, ème = e
er = er
re = re
1er = 1er
1re = 1re
2e = 2e
3e = 3e
ier = Ier
mme = Mme $1 || Mme
dr = Dr $1 || Dr
n°, numéro = no $1 || no
av jc, avjc = av. J.-C.
ap jc, apjc = apr. J.-C.

[es]
cita, versalita, esd, sin negrita, cita requerida = $1
siglo = siglo $1
fecha, fecha de inicio = $1 de ${month 2} de $3 || $1
unidad = $1 $2
convertir = ${quantity}
ac = $1 a. C.
dc = $1 d. C.
enlace interlingüístico = [[$1]]

[it]
citazione, citazione necessaria, senza fonte, chiarire, maiuscoletto, ta, tutto attaccato, polytonic = $1
m = $1 $2$3 || $1 ${u} || $1 ${ul} || $1 $3 || $1
converti = ${quantity}
data = $1 ${month 2} $3
nave = $1 $2 || $2
m s.l.m. = m s.l.m.
bio = ${Nome} ${Cognome} (${LuogoNascita}, ${AnnoNascita}) ${Attività} ${Nazionalità} || ${Nome} ${Cognome} || ${Nome}

[nl]
citaat = ${tekst} || $1
taal = $2
afkorting, bron?, kleinkapitaal = $1
datum = $1 ${month 2} $3
geboortedatum en leeftijd, overlijdensdatum en leeftijd = $3 ${month 2} $1
breuk = $1/$2

[sv]
citat, kapitäler, förkortning = $1
språk = $2
enhet = $1 $2
födelsedatum, födelsedatum och ålder, dödsdatum, dödsdatum och ålder, startdatum = $3 ${month 2} $1 || $1
bråk = $1/$2

[pl]
cytat = ${treść} || $1
j, kapitaliki = $1
w języku = $2
link-interwiki = [[${pl}|${tekst}]] || [[${pl}]] || [[$1|${tekst}]] || [[$1]]
dts, data = $1 ${month 2} $3 || $1
ułamek, u = $1/$2

[pt]
citação, citação2, versalete, fmtn = $1
langp = $2
converter = ${quantity}
dtlink, dni, nascimento, morte, data = $1 de ${month 2} de $3 || $1
séc = século $1
ac = $1 a.C.
dc = $1 d.C.
ilc = $1

[ru uk]
цитата, s, comment, нет аи 2, fact = ${текст} || $1
число, num = $1 $2 || $1
дата, др, дс, дн, др2, дс2, дн2, дата рождения, дата смерти, дата народження, дата смерті = $1 ${month 2} $3 || $3 || $1
нп, нп1, нп3, нп4, нп5, iw, не переведено, не переведено 3, не переведено 5, не перекладено = [[$1|$2]] || [[$1]] || [[${треба}|${текст}]] || [[${треба}]]
нп2 = [[$1|$2]] || [[$1]]
дробь, дріб = $1 $2/$3 || $1/$2 || 1/$1
нихонго = $1 ($2, $3) || $1 ($2) || $1 || $2
ударение, наголос = &#769;
-, --- = &#32;—&#32;

[ja]
仮リンク = [[$1|${label}]] || [[$1]]
読み仮名, 読み仮名 ruby不使用, ruby, ルビ, 要出典範囲, 引用, 和暦 = $1
en, de, fr, la = $1
生年月日と年齢, 死亡年月日と没年齢 = $1年$2月$3日

[zh]
link-*, le, ilh, internal link helper = [[$1|$3]] || [[$1]]
tsl, translink = [[$3|$4]] || [[$3]] || $2
bd = $1$2－$3$4 || $1$2
lj, ruby, 引用, 專, 书, 書 = $1
birth date, birth date and age, death date, death date and age, start date = $1年$2月$3日 || $1年
)rules"
