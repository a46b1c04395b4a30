"""One made-up army, written in each builder's style: a captain, a squad of ten and a carrier."""

STYLES = {
    "flat": """Border Patrol (300 points)

CHARACTERS

Captain (80 points)
  • 1x Sabre

BATTLELINE

Rifle Squad (100 points)
  • 1x Sergeant
  • 9x Rifleman

Carrier (120 points)
""",
    "app": """Border Patrol (300 Points)

Marchers
Long Watch (2 Detachment Points)
Incursion (1,000 Points)

CHARACTERS

Captain (80 Points)
  • Warlord
  • 2x Old Faithful
  • Enhancements: Keen Eye

BATTLELINE

Rifle Squad (100 Points)
  • Attached as: Bodyguard
  • 1x Warden
     ◦ 1x Sabre
  • 9x Conscript
     ◦ 9x Thunderstick

OTHER DATASHEETS

Carrier (120 Points)
  • 1x Armoured hull
  • 6x Sparker

Exported with App Version: v1.0.0 (1), Data Version: v1
""",
    "app with one bullet to a list": """Border Patrol (300 points)
Marchers
Force réduite (1 000 points)

PERSONNAGES

Captain (80 points)
  • 2x Old Faithful
    1x Sabre

LIGNE

Rifle Squad (100 points)
  • 1x Warden
    • 1x Sabre
  • 9x Conscript
    • 9x Thunderstick
      9x Boot

Carrier (120 points)
  • 2x Sparker
    1x Tracks
""",
    "tournament": """++++++++++++++++++++
+ FACTION KEYWORD: Marchers
+ TOTAL ARMY POINTS: 300pts
+
+ ENHANCEMENT: Keen Eye (on Char1: Captain)
+ NUMBER OF UNITS: 3
++++++++++++++++++++

Char1: 1x Captain (80 pts): Warlord, 2x Old Faithful
Enhancement: Keen Eye (+15 pts)

10x Rifle Squad (100 pts)
• 1x Warden: Sabre
• 9x Conscript
    8 with Thunderstick
    1 with Flag
1x Carrier (120 pts)
1 with 6x Sparker

Created with newrecruit.eu v1
""",
    "New Recruit": """Marchers - Border Patrol - [300 pts]

# ++ Army Roster ++ [300 pts, 2 Detachment Points]
## Configuration
Battle Size: Incursion (1000 Point limit)
Detachment [2 Detachment Points]: Long Watch

## Character [80 pts]
**Captain [80 pts]:** Keen Eye [15 pts], 2x Old Faithful
  • Leading: Rifle Squad[1]

## Battleline [100 pts]
Rifle Squad [100 pts]:
• 1x Warden [10 pts]: Sabre
• 9x Conscript: Thunderstick

## Dedicated Transport [120 pts]
Carrier [120 pts]: 6x Sparker
""",
    "BattleScribe": """+++ Border Patrol (A game) [15 PL, 3CP, 300pts] +++

++ Patrol Detachment 0CP (Marchers) [15 PL, 3CP, 300pts] ++

+ Configuration [3CP] +

Battle Size [3CP]: 1. Skirmish (0-50 Total PL / 0-500 Points)

+ HQ [4 PL, 80pts] +

Captain [4 PL, -1CP, 80pts]: Warlord
. Sabre and pistol: Pistol, Sabre

+ Troops +

Rifle Squad [5 PL, 100pts]: Flag
. Choice A: seven and two
. . 7x Rifleman: 7x Rifle
. Rifleman w/ special weapon
. . Flamer
. Sparks w/ radio
. Sergeant: Sabre

+ Heavy Support +

Carrier [6 PL, 120pts]
. 2x Sponson: 2x Sparker

++ Total: [15 PL, 3CP, 300pts] ++

Created with BattleScribe (https://battlescribe.net)
""",
    "BattleScribe in short": """++ Marchers [300pts] ++
+ Characters +
Captain [80pts]: 2x Pistol
+ Core +
Rifle Squad [100pts]: Champion, 2x 5 Riflemen, Musician
Carrier [120pts]
""",
    "Army Forge": """++ Border Patrol (v3.4.4) [GF 300pts] ++

Captain [1] Q4+ D5+ | 80pts | Hero, Tough(3)
Sabre (A2)
| Joined to:
Rifle Squad [10] Q5+ D5+ | 100pts |
10x Rifle (24", A1), 10x CCW (A1)

Carrier [1] Q4+ D2+ | 120pts | Tough(6), Transport(11)
6x Sparker (12", A1)
""",
    "Old World Builder": """===
Border Patrol [300 pts]
A game, Marchers
===

++ Characters [80 pts] ++

Captain [80 pts]
- Hand weapon

++ Core Units [220 pts] ++

10 Rifle Squad [100 pts]
- 9x Additional hand weapon
- Musician

Carrier [120 pts]

---
Created with "Old World Builder"
""",
    "bare costs": """Allegiance: Marchers

Leaders
Captain (80)
- General

Battleline
10 x Rifle Squad (100)*
- 2x Thunderstick
Carrier (120)

Total: 300 / 500
Wounds: 21
""",
    "costs first": "Marchers\n80 - Captain, General\n100 - 10 Rifle Squad, Musician\n120 - Carrier\n300\n",
    "costs last": "Captain - 80 pts\nRifle Squad (10) - 100 pts\nCarrier - 120 pts\nTotal: 300 pts\n",
}
