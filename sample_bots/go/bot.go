// A starter bot. Make it yours by changing what a move is worth in each game.
package main

import (
	"log"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	pb "bot/refereev1"
)

// A bot plays one match.
type bot struct {
	seat    uint32
	caution float64
	random  *rand.Rand
}

func newBot(start *pb.MatchStart) *bot {
	caution := start.Parameters["caution"] // bot.toml declares it; 0 if it is missing
	log.Printf("%s, seat %d, caution %g", start.Game, start.Seat, caution)
	return &bot{seat: start.Seat, caution: caution, random: rand.New(rand.NewPCG(uint64(start.Seed), 0))}
}

// choose picks at random among the moves that are worth the most.
func (b *bot) choose(turn *pb.Turn) *pb.Answer {
	var best []string
	most := math.Inf(-1)
	for _, move := range turn.Moves {
		switch worth := b.worth(move, turn.View); {
		case worth > most:
			best, most = []string{move}, worth
		case worth == most:
			best = append(best, move)
		}
	}
	return &pb.Answer{Id: turn.Id, Move: best[b.random.IntN(len(best))], Evaluation: &most}
}

func (b *bot) worth(move string, view *pb.View) float64 {
	if epervier := view.GetEpervier(); epervier != nil {
		return b.epervier(move, epervier)
	}
	return b.strategie(move, view.GetStrategie())
}

// The hawk captures all it can. An attacker runs for row 13, and may keep clear of the hawk.
func (b *bot) epervier(move string, view *pb.EpervierView) float64 {
	if view.Phase != "walk" {
		return 0
	}
	if view.HawkSeat == b.seat {
		return float64(strings.Count(move, "x")) // d13-c7:7xc9xd10
	}
	walk, _, _ := strings.Cut(move, ":") // c1-e5:6
	origin, target, _ := strings.Cut(walk, "-")
	if row(target) == 13 {
		return 100
	}
	safetyGained := safety(target, view.Hawk) - safety(origin, view.Hawk)
	return float64(row(target)-row(origin)) + b.caution*safetyGained
}

// How many steps the hawk needs to reach the square, up to 12. It never reaches row 1.
func safety(square, hawk string) float64 {
	if row(square) == 1 {
		return 12
	}
	return min(math.Abs(float64(square[0])-float64(hawk[0]))+math.Abs(float64(row(square)-row(hawk))), 12)
}

// Attack when it can, and leave the flag where it is.
func (b *bot) strategie(move string, view *pb.StrategieView) float64 {
	if strings.Contains(move, "x") { // c5xc9
		return 2
	}
	origin, _, isStep := strings.Cut(move, "-") // c4-c5

	if !isStep { // sniper@c3, c9?flag or end
		return 0
	}
	for _, piece := range view.Pieces {
		if piece.Square == origin && piece.Kind == "flag" {
			return -1
		}
	}
	return 1
}

func row(square string) int {
	number, _ := strconv.Atoi(square[1:])
	return number
}
