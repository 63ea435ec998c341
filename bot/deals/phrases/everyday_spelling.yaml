# The plain words that the other files use, and the ways in which people type them.
# Stretched letters, swapped letters and a letter too many or too few in a long word are mended without being listed.
i am: im, iam, i'm
i am going to: imma, ima
i have: ive
i will: i'll
i would: id
i do not know: idk, dunno
i do not care: idc, idgaf
i love you: ily, ilysm, ilu, loveu, loveyou
you: u, yu, yuo, ya, yall, chu, thou, yoy
your: ur, yer
yourself: urself
you are: youre, ure, youare
you have: youve
you will: youll
you would: youd
are: r
we are: we're
we will: we'll
he is: hes
she is: shes
they are: theyre
it is: its, tis
that is: thats, dats
there is: theres
what is: whats, wats, wuts
how is: hows
who is: whos
where is: wheres
today: todays, 2day, tdy
everyone is: everyones
everything is: everythings
let us: lets
do not: dont, dnt, dun, donot
does not: doesnt, dosent
did not: didnt
can not: cant, cannot, cnt
could not: couldnt
will not: wont
would not: wouldnt
should not: shouldnt
is not: isnt, aint
are not: arent
was not: wasnt
were not: werent
have not: havent
has not: hasnt
had not: hadnt
would have: wouldve
going to: gonna, gunna, finna, boutta
want to: wanna, wana
got to: gotta
got to go: gtg, g2g
trying to: tryna
give me: gimme
let me: lemme
kinda: sorta
please: pls, plz, plez, pleas, plis
thanks: |
  thx, thnx, thanx, thks, thnks, ty, tysm, tyvm, tyty, thankyou, thanku, thankies, tnx, tks, tq, thank's, thansk
  thaks, gracias, merci, danke, arigato
sorry: sry, srry, soz, sowwy, sory, sorri
my bad: mb
because: cuz, coz, bc, bcs, cos
what: wat, wut, wht, waht, wha
why: y
how: hw, hwo
the: teh, da, hte
that: dat, taht
this: dis, tihs
with: w
about: abt, bout
really: rly, rlly, realy
just: jus, jst
so: soo
too: tooo
love: luv, wuv, lub, lvoe
good: gud, gd, goood
great: gr8
night: nite, nighty
good night: gn, goodnight, gnight, gnite, nini
good morning: gm, goodmorning, gmorning
tomorrow: tmr, tmrw, tomorow, tommorow, tmw, tomoz, 2moro
yesterday: yday, ystrdy, yesterdays, yest
monday: mon, mondays
tuesday: tue, tues, tuesdays
wednesday: wed, weds, wednesdays
thursday: thu, thur, thurs, thursdays
friday: fri, fridays
until: till, til, untill
hour: hr
right now: rn, atm
ok: okay, k, kk, okie, oki, okey, mkay, okk
yes: yeah, yea, yep, yup, ye, yeh, yas, yess, yah
no: nope, nah, naw, noo
hi: hii, hai, hiya, henlo, hewwo
hello: helo, hallo, hullo, ello
hey: heyy, heya, heyo, hay
what is up: sup, wassup, wazzup, whatsup, wsg, wsp
how are you: hru, howru
how about you: hbu, wbu
what are you doing: wyd
see you: cya, cu
never mind: nvm, nevermind
nobody: noone, no1
someone: somebody
anyone: anybody
everyone: everybody
something: smth, sth
people: ppl
myself: meself, myslef
fuck: fck, fuk, fk, fuq, fvck, fcuk, fuc, eff, f
fucking: fking, fkn, fcking, fckin, fuckin, fukin, fkin, effing, freaking, frickin, fricking, friggin
fuck you: fu, fku, fuckyou
fuck off: foff
shut up: stfu, shutup, sybau
get out: gtfo
shit: sht, shite
bullshit: bs
piece of shit: pos
kill: kll, kil
suicide: suiside, sucide, suicde, suecide
suicidal: suisidal, suicidel
useless: usless, useles, uselss
annoying: anoying, annoing
stupid: stoopid, stpid, stupd, stupit
sucks: sux, succs
top marks: 10/10, 11/10, 12/10, 5/5, 100/10
no marks: 0/10, 1/10, 2/10, 0/5, 1/5
where did: whered
why is: whys
how did: howd
why did: whyd
what did: whatd
how have: howve
break is: break's
work is: work's
haha: lol, lmao, lmfao, rofl, kek, kekw, lul, hah, heh, hehe, ha, lolol, lel
mom: mum, mommy, mummy, mama, moms, mums, mam
dad: dads, papa
pause: puase, paus, pasue, pauze, pausee
favorite: favourite, fav, fave
❤: <3, <33, <333, ♥, 💕, 💖, 💗, 💓, 💞, 💜, 💙, 💚, 💛, 🧡, 🤍, 🩷, 🫶, 🥰, 😍, 😘, 🤗, 🫂
🙂: ":), :-), :d, :3, ;), ^^, ^_^, 😊, ☺, 😄, 😁, 😃, 😀, 😇"
😢: ":(, :-(, :'(, 😞, 😔, ☹, 🙁, 😥, 😩, 😫, 😣, 😖"
🙄: -_-, 😒, 😑, /s

# Real words that lie one slip away from a word of the phrasebook, and must not be mended into it.
as_written: |
  dining, diving, dyeing, tried, trail, quite, form, angel, casual, scared, sacred, strike, stoke, cancel
  filling, billing, willing, selling, spelling, skilled, dieting, staring, starring, passes, parsed, parse
  resumes, presume, assume, stream, steak, breaking, braking, curing, cutter, putting, hunting, hurling
  handing, changing, banging, bounding, morning, mounting, working, wording, worrying, looser, losing, lovely
  lonely, grading, granting, hosting, hospitality, compression, impression, expression, impressed, compressed
  depends, diagnose, diagnostic, insert, insure, consult, result, baking, barking, boarding, bowling, boxing
  timing, typing, tiling, worthy, wordless, workless, homeless, hopeless, topless, useful, unless, started
  starting, stating, smashing, crushing, crashing, drawing, browning, downing, burial, buries, battle, bottle
  angle, exiting, exits, tracing, tracer, marking, remainder, pickled, tuning, parens, strange, brought, cleaver
  serving, contact
